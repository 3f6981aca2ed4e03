/* ThreadSanitizer does not see C11 threads, which librdkafka uses, and crashes on them. These
 * stand in, and call the pthread functions that it does see. glibc's types are the same. */
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <threads.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr) */
static int status(int error) {
  if (error == ETIMEDOUT) return thrd_timedout;
  return error == 0 ? thrd_success : thrd_error;
}

int thrd_create(thrd_t* thread, thrd_start_t run, void* argument) {
  return status(pthread_create(thread, NULL, (void* (*)(void*))(void (*)(void))run, argument));
}

int thrd_join(thrd_t thread, int* result) {
  void* returned = NULL;
  const int error = pthread_join(thread, &returned);
  if (result != NULL) *result = (int)(intptr_t)returned;
  return status(error);
}

int mtx_lock(mtx_t* mutex) { return status(pthread_mutex_lock((pthread_mutex_t*)mutex)); }

int mtx_unlock(mtx_t* mutex) { return status(pthread_mutex_unlock((pthread_mutex_t*)mutex)); }

void mtx_destroy(mtx_t* mutex) { pthread_mutex_destroy((pthread_mutex_t*)mutex); }

int cnd_wait(cnd_t* condition, mtx_t* mutex) {
  return status(pthread_cond_wait((pthread_cond_t*)condition, (pthread_mutex_t*)mutex));
}

int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const struct timespec* until) {
  return status(pthread_cond_timedwait((pthread_cond_t*)condition, (pthread_mutex_t*)mutex, until));
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr) */

/* librdkafka is not instrumented, so its own atomics cannot be seen. */
const char* __tsan_default_suppressions(void) { /* NOLINT(clang-diagnostic-reserved-identifier) */
  return "called_from_lib:librdkafka.so\ndeadlock:librdkafka.so\n";
}
