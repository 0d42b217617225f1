// A host that also links another Rust static library. Each must still catch its own panics.

#include <assert.h>
#include <errno.h>
#include <pthread.h>

#include "tweenswarm.h"

enum { ENOUGH_FOR_THREADS = 131072 };

uint32_t neighbour_echo(uint32_t number);

// The library calls this in place of the system's. Workers that cannot start are its one known panic.
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *input) {
    (void)thread, (void)attributes, (void)body, (void)input;
    return EAGAIN;
}

int main(void) {
    assert(neighbour_echo(7) == 7);

    TwsPool *pool;
    assert(tws_pool_create_tweens(TWS_TYPE_SCALAR, &pool) == TWS_STATUS_OK);
    TwsTweenDef tween = tws_default_tween_def();
    for (int i = 0; i < ENOUGH_FOR_THREADS; i++)
        assert(tws_tween_spawn(pool, &tween, NULL) == TWS_STATUS_OK);

    static float values[ENOUGH_FOR_THREADS];
    TwsSampleDef sample = tws_default_sample_def();
    sample.values = tws_buffer(values, sizeof values[0], ENOUGH_FOR_THREADS);
    assert(tws_pool_sample(pool, &sample, NULL) == TWS_STATUS_INTERNAL);
    tws_pool_destroy(pool);
    return 0;
}
