#include "commands/exec/supervise.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "cli/console.hpp"

namespace keyway {
namespace {

[[noreturn]] void become(std::vector<std::string>& command, const sigset_t& original_mask) {
  // The parent cannot catch SIGKILL, so the kernel must pass it on to the child.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  pthread_sigmask(SIG_SETMASK, &original_mask, nullptr);
  std::vector<char*> words(command.size() + 1);
  for (std::size_t at = 0; at < command.size(); ++at) words[at] = command[at].data();
  execvp(words.front(), words.data());
  const int cause = errno;
  tell("error", "cannot run " + command.front() + ": " + std::generic_category().message(cause));
  _exit(cause == ENOENT ? 127 : 126);
}

}  // namespace

int supervise(std::vector<std::string> command) {
  sigset_t awaited{};
  sigset_t original_mask{};
  sigfillset(&awaited);
  // Job control stops the whole process group, and this process must stop with it.
  for (const int stop : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&awaited, stop);
  pthread_sigmask(SIG_BLOCK, &awaited, &original_mask);
  // If SIGCHLD were ignored, the child's exit status would be lost.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));

  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) become(command, original_mask);
  while (true) {
    siginfo_t signal{};
    if (sigwaitinfo(&awaited, &signal) < 0) continue;
    if (signal.si_signo == SIGCHLD) {
      if (int status = 0; waitpid(child, &status, WNOHANG) == child) return status;
    } else if (signal.si_code != SI_KERNEL ||
               (signal.si_signo == SIGHUP && getsid(0) == getpid())) {
      // A terminal sends its signals to the child directly, so they are not passed on. The
      // exception is a hang-up, which goes only to the session leader.
      kill(child, signal.si_signo);
    }
  }
}

}  // namespace keyway
