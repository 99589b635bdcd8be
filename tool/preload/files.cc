// Sees each file that a program opens, loads or starts. With SPIKEBENCH_OPENED it notes them in
// that file. SPIKEBENCH_KEPT has names and the copies that are read in their place, each ended by a
// "|". It must not need the C++ library.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <cstring>

namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays,concurrency-mt-unsafe)
const char* opened_log = nullptr;
char* kept = nullptr;  // With zeros in place of the bars.
const char* kept_end = nullptr;

[[gnu::constructor]] void ReadVariables() {
  if (kept_end != nullptr) return;
  opened_log = getenv("SPIKEBENCH_OPENED");
  const char* lines = getenv("SPIKEBENCH_KEPT");
  char* letter = kept = strdup(lines == nullptr ? "" : lines);
  for (; *letter != 0; ++letter) {
    if (*letter == '|') *letter = 0;
  }
  kept_end = letter;
}

// Three texts that each end in a zero: "r" or "w", the current folder, and the name.
void Note(const char* name, bool writes) {
  char folder[PATH_MAX];
  char mode[] = {writes ? 'w' : 'r', 0};
  if (getcwd(folder, sizeof folder) == nullptr) return;
  const iovec parts[] = {
      {mode, 2}, {folder, strlen(folder) + 1}, {const_cast<char*>(name), strlen(name) + 1}};
  const auto log = static_cast<int>(
      syscall(SYS_openat, AT_FDCWD, opened_log, O_WRONLY | O_APPEND | O_CREAT, 0600));
  [[maybe_unused]] const ssize_t written = writev(log, parts, 3);
  close(log);
}
// NOLINTEND(modernize-avoid-c-arrays,concurrency-mt-unsafe)

const char* KeptCopyOf(const char* name) {
  ReadVariables();  // Another library's constructor may come first.
  for (const char* line = kept; name != nullptr && line < kept_end;) {
    const char* copy = line + strlen(line) + 1;
    if (strcmp(line, name) == 0) return copy;
    line = copy + strlen(copy) + 1;
  }
  return name;
}

const char* Opening(const char* name, bool writes = false) {
  const char* copy = KeptCopyOf(name);
  if (opened_log != nullptr && name != nullptr) Note(name, writes);
  return writes ? name : copy;
}

using Word = const char*;  // Any argument that goes into a register.

int IntOf(Word word) { return static_cast<int>(reinterpret_cast<long>(word)); }
Word WithFlags(Word name, Word flags) {
  return Opening(name, (IntOf(flags) & O_ACCMODE) != O_RDONLY);
}
Word WithMode(Word name, Word mode) { return Opening(name, strpbrk(mode, "wa+") != nullptr); }
Word InFolder(Word folder, Word name, Word flags) {
  return IntOf(folder) == AT_FDCWD || *name == '/' ? WithFlags(name, flags) : name;
}

}  // namespace

// The call is a jump, so dlopen() still sees its caller, whose search path it follows.
// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage,bugprone-reserved-identifier)
#define SPIKEBENCH_WRAP(function, change)                                                      \
  void* Wrapped##function(Word, Word, Word, Word, Word, Word) asm(#function);                  \
  void* Wrapped##function(Word a, Word b, Word c, Word d, Word e, Word f) {                    \
    static decltype(&Wrapped##function) next = nullptr;                                        \
    if (next == nullptr) next = reinterpret_cast<decltype(next)>(dlsym(RTLD_NEXT, #function)); \
    change;                                                                                    \
    return next(a, b, c, d, e, f);                                                             \
  }
SPIKEBENCH_WRAP(open, a = WithFlags(a, b))
SPIKEBENCH_WRAP(open64, a = WithFlags(a, b))
SPIKEBENCH_WRAP(__open_2, a = WithFlags(a, b))
SPIKEBENCH_WRAP(__open64_2, a = WithFlags(a, b))
SPIKEBENCH_WRAP(openat, b = InFolder(a, b, c))
SPIKEBENCH_WRAP(openat64, b = InFolder(a, b, c))
SPIKEBENCH_WRAP(fopen, a = WithMode(a, b))
SPIKEBENCH_WRAP(fopen64, a = WithMode(a, b))
SPIKEBENCH_WRAP(dlopen, a = Opening(a))
SPIKEBENCH_WRAP(execv, a = Opening(a))
SPIKEBENCH_WRAP(execve, a = Opening(a))
SPIKEBENCH_WRAP(execvp, a = Opening(a))
SPIKEBENCH_WRAP(posix_spawn, b = Opening(b))
SPIKEBENCH_WRAP(posix_spawnp, b = Opening(b))
SPIKEBENCH_WRAP(stat, a = KeptCopyOf(a))
SPIKEBENCH_WRAP(stat64, a = KeptCopyOf(a))
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage,bugprone-reserved-identifier)
