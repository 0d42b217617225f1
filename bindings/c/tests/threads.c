// Starting the worker threads, in a process that is allowed only so many.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

#include "check.h"

static int threads_allowed;

// The library calls this in place of the system's.
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *input) {
    int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    void *found = dlsym(RTLD_NEXT, "pthread_create");
    memcpy(&create, &found, sizeof create);
    if (threads_allowed == 0)
        return EAGAIN;
    threads_allowed--;
    return create(thread, attributes, body, input);
}

void test_threads(void) {
    REFUSED(tws_start_threads(0), TWS_STATUS_OUT_OF_RANGE, "threads");
    threads_allowed = 2;
    REFUSED(tws_start_threads(3), TWS_STATUS_UNAVAILABLE, "cannot start threads");
    threads_allowed = 5;
    OK(tws_start_threads(3));
    CHECK(threads_allowed == 2);
    REFUSED(tws_start_threads(2), TWS_STATUS_UNAVAILABLE, "already");
    test_large_samples();
}

void test_no_threads(void) {
    REFUSED(tws_start_threads(2), TWS_STATUS_UNAVAILABLE, "cannot start threads");
    OK(tws_start_threads(1));
    REFUSED(tws_start_threads(1), TWS_STATUS_UNAVAILABLE, "already");
    test_large_samples();
}
