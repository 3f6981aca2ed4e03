#include "commands/check/isolation.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>
#include <system_error>

namespace keyway {
namespace {

struct mailbox {
  bool filled;
  outcome result;
  std::array<char, 1024> detail;
};

[[noreturn]] void run_as_child(const std::function<finding()>& check, mailbox& answer) {
  alarm(60);
  finding verdict{};
  try {
    verdict = check();
  } catch (const std::exception& failure) {
    verdict = {outcome::failed, failure.what()};
  }
  answer.result = verdict.result;
  verdict.detail.copy(answer.detail.data(), answer.detail.size() - 1);
  answer.filled = true;
  _exit(0);
}

}  // namespace

finding run_isolated(const std::function<finding()>& check) {
  void* shared =
      mmap(nullptr, sizeof(mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  const std::unique_ptr<mailbox, void (*)(mailbox*)> answer(
      static_cast<mailbox*>(shared), [](mailbox* pages) { munmap(pages, sizeof *pages); });

  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a check");
  if (child == 0) run_as_child(check, *answer);
  int status = 0;
  waitpid(child, &status, 0);
  if (answer->filled) return {answer->result, answer->detail.data()};
  if (!WIFSIGNALED(status)) return {outcome::failed, "it ended the process"};
  if (WTERMSIG(status) == SIGALRM) return {outcome::failed, "it did not finish within a minute"};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): safe in glibc, where sigdescr_np needs version 2.32.
  return {outcome::failed, fmt::format("it crashed: {}", strsignal(WTERMSIG(status)))};
}

}  // namespace keyway
