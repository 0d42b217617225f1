// Definitions with extreme numbers in random fields are refused, or else give finite output.

#include <float.h>

#include "check.h"

static uint32_t below(size_t bound) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((state >> 33) % bound);
}

// Overwrites a few words between `first` and `end`. The small ones are enums, flags or denormals.
static void scramble(void *first, void *end) {
    static const float numbers[] = {0,    -0.0f, 1,      -1,      0.3f,     1e-30f,
                                    1e6f, 1e18f, -1e18f, FLT_MAX, INFINITY, NAN};
    for (uint32_t changes = below(4); changes > 0; changes--) {
        char *word = (char *)first + 4 * below((size_t)((char *)end - (char *)first) / 4);
        uint32_t small = below(8);
        memcpy(word, below(3) ? (const void *)&numbers[below(COUNT(numbers))] : &small, 4);
    }
}

// Returns whether it was spawned.
static int check_outcome(TwsPool *pool, TwsStatus status) {
    CHECK(status != TWS_STATUS_INTERNAL && count_of(pool) == (status == TWS_STATUS_OK));
    TwsValue value = {{0}};
    TwsSampleDef def = tws_default_sample_def();
    def.values = tws_buffer(&value, sizeof value, 1);
    Events events = step(pool, 0.3);
    OK(tws_pool_sample(pool, &def, NULL));
    for (size_t i = 0; i < COUNT(value.floats); i++)
        CHECK(isfinite(value.floats[i]) && (!events.count || isfinite(events.at->value.floats[i])));
    OK(tws_pool_clear(pool));
    return status == TWS_STATUS_OK;
}

enum { TRIES = 3000 };

static void tweens_survive(void) {
    for (TwsType type = TWS_TYPE_SCALAR; type <= TWS_TYPE_TRANSFORM; type++) {
        TwsPool *pool = tweens_of(type);
        int spawned = 0;
        for (int i = 0; i < TRIES; i++) {
            TwsTweenDef def = tws_default_tween_def();
            def.from.floats[3] = def.to.floats[0] = def.to.floats[6] = 1;
            scramble(&def.flags, &def.ease);
            scramble(&def.shape, &def + 1);
            spawned += check_outcome(pool, tws_tween_spawn(pool, &def, NULL));
        }
        CHECK(spawned > TRIES / 10 && spawned < TRIES);
    }
}

static void followers_survive(void) {
    TwsPool *pools[] = {followers_of(TWS_TYPE_VEC2), followers_of(TWS_TYPE_VEC3)};
    TwsPath *paths[] = {corner_path(), path_along_z()};
    int spawned = 0;
    for (int i = 0; i < TRIES; i++) {
        TwsFollowerDef def = tws_default_follower_def();
        def.path = paths[i % 2];
        scramble(&def.flags, &def.ease);
        scramble(&def.speed, &def + 1);
        spawned += check_outcome(pools[i % 2], tws_follower_spawn(pools[i % 2], &def, NULL));
    }
    CHECK(spawned > TRIES / 10 && spawned < TRIES);
}

static void shots_survive(void) {
    TwsPool *pools[] = {shots_of(TWS_TYPE_VEC2), shots_of(TWS_TYPE_VEC3)};
    int spawned = 0;
    for (int i = 0; i < TRIES; i++) {
        TwsShotDef def = shot_at(1);
        scramble(&def.flags, &def.plan);
        scramble(&def.from, &def + 1);
        spawned += check_outcome(pools[i % 2], tws_shot_spawn(pools[i % 2], &def, NULL));
    }
    CHECK(spawned > TRIES / 10 && spawned < TRIES);
}

static void targets_survive(void) {
    TwsPool *pools[] = {shots_of(TWS_TYPE_VEC2), shots_of(TWS_TYPE_VEC3)};
    int struck = 0;
    for (int i = 0; i < TRIES / 3; i++) {
        TwsPool *pool = pools[i % 2];
        TwsTargetDef def = tws_default_target_def();
        def.shape = below(TWS_TARGET_SHAPE_POOL);
        scramble(&def.center, &def + 1);
        Hits hits = {NULL, 0};
        fire(pool, shot_at(1));
        CHECK(tws_pool_step_against(pool, 1, &def, 1, NULL, NULL, 0, &hits.at, &hits.count, sizeof(TwsHit)) !=
              TWS_STATUS_INTERNAL);
        for (size_t axis = 0; hits.count && axis < 3; axis++)
            CHECK(isfinite(hits.at->point.floats[axis]) && isfinite(hits.at->normal.floats[axis]));
        struck += hits.count > 0;
        OK(tws_pool_clear(pool));
    }
    CHECK(struck > TRIES / 30 && struck < TRIES / 3);
}

void test_extremes(void) {
    run(tweens_survive);
    run(followers_survive);
    run(shots_survive);
    run(targets_survive);
}
