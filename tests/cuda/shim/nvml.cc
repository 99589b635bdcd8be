// Stands in for the driver's libnvidia-ml.so.1.
#include <cstdio>
#include <cstdlib>

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlShutdown() { return 0; }

int nvmlSystemGetDriverVersion(char* version, unsigned size) {
  std::snprintf(version, size, "1.2.3");
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*address*/, void** device) {
  static int handle = 0;
  *device = &handle;
  return 0;
}

int nvmlDeviceGetClockInfo(void* /*device*/, int kind, unsigned* mhz) {
  *mhz = kind == 1 ? 1230 : 0;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*device*/, unsigned long long* reasons) {
  const char* scripted = std::getenv("THROTTLE_REASONS");
  *reasons = scripted == nullptr ? 0 : std::strtoull(scripted, nullptr, 10);
  return 0;
}
}
