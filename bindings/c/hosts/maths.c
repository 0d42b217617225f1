// A host that does maths of its own. Linking the library must leave it with libm's.

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tweenswarm.h"

typedef double (*Function)(double);

static int failures;

static void expect(int holds, const char *name, const char *complaint) {
    if (!holds) {
        printf("%s %s\n", name, complaint);
        failures++;
    }
}

static void *from_libm(const char *name) {
    return dlsym(dlopen(LIBM_SO, RTLD_NOW), name);
}

static int same_bits(Function linked, Function libm) {
    for (int i = 1; i <= 1000; i++) {
        double one = linked(i * 0.37), other = libm(i * 0.37);
        if (memcmp(&one, &other, sizeof one) != 0)
            return 0;
    }
    return 1;
}

int main(void) {
    TwsPool *pool;
    expect(tws_pool_create_tweens(TWS_TYPE_VEC2, &pool) == TWS_STATUS_OK, "a pool", "is refused");
    tws_pool_destroy(pool);

    volatile double zero = 0;
    errno = 0;
    expect(isnan(sqrt(zero - 1)) && errno == EDOM, "sqrt", "does not set errno");
    errno = 0;
    expect(isnan(fmod(1, zero)) && errno == EDOM, "fmod", "does not set errno");
    expect(same_bits(cbrt, (Function)from_libm("cbrt")), "cbrt", "gives other bits");
    // Every floor() gives the same results, so only its address tells.
    expect((void *)floor == from_libm("floor"), "floor", "is not libm's");
    return failures;
}
