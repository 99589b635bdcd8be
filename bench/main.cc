#include "bench/suite.h"

int main(int argc, char** argv) { return spikebench::SuiteMain(argc, argv); }
