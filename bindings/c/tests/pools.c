// Pools as a whole: their clocks, events, queries and snapshots.

#include "check.h"

static TwsPoolInfo info_of(const TwsPool *pool) {
    TwsPoolInfo info;
    OK(tws_pool_info(pool, &info, sizeof info));
    return info;
}

static void the_clock_is_scaled_and_paused(void) {
    TwsPool *pool = followers_of(TWS_TYPE_VEC3);
    OK(tws_pool_set_time_scale(pool, 0.5f));
    OK(tws_pool_step(pool, 3, NULL, NULL, 0));
    OK(tws_pool_pause_clock(pool));
    step(pool, 1);
    TwsPoolInfo info = info_of(pool);
    CHECK(info.time == 1.5 && info.time_scale == 0.5f && info.value_type == TWS_TYPE_VEC3);
    CHECK(info.flags == (TWS_POOL_FOLLOWERS | TWS_POOL_CLOCK_PAUSED));
    OK(tws_pool_resume_clock(pool));
    step(pool, 1);
    CHECK(info_of(pool).time == 2 && info_of(tweens_of(TWS_TYPE_QUAT)).flags == 0);
}

static void a_backend_can_be_forced_if_the_processor_has_it(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsBackend best = info_of(pool).backend;
    CHECK(best >= TWS_BACKEND_PORTABLE);
    for (TwsBackend backend = TWS_BACKEND_SCALAR; backend <= best; backend++) {
        OK(tws_pool_set_backend(pool, backend));
        CHECK(info_of(pool).backend == backend);
    }
    if (best < TWS_BACKEND_AVX512)
        REFUSED(tws_pool_set_backend(pool, TWS_BACKEND_AVX512), TWS_STATUS_UNAVAILABLE, "avx512");
    REFUSED(tws_pool_set_backend(pool, 4), TWS_STATUS_BAD_ENUM, "TwsBackend");
}

static void events_last_while_the_pool_changes(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsTweenDef def = scalar_line(100, 0.1f);
    def.flags = TWS_REPORT_START | TWS_REPORT_LAPS;
    def.laps = 4;
    def.tag = 7;
    TwsHandle handle = spawn(pool, def);
    Events events = step(pool, 4.25);
    for (int i = 0; i < 100; i++)
        spawn(pool, def);
    OK(tws_pool_clear(pool));
    REFUSED(tws_pool_step(pool, -1, &events.at, &events.count, sizeof(TwsEvent)), TWS_STATUS_OUT_OF_RANGE,
            "-1");

    CHECK(count_of(pool) == 0 && events.count == 3 && events.at[0].kind == TWS_EVENT_KIND_STARTED);
    CHECK(events.at[1].kind == TWS_EVENT_KIND_LOOPED && events.at[1].times == 3);
    TwsEvent end = events.at[2];
    CHECK(end.kind == TWS_EVENT_KIND_FINISHED && end.handle == handle && end.tag == 7);
    CHECK(end.value.scalar == 0.1f && end.left_over == 0.25 && end.times == 1);
}

static uint32_t contains(const TwsPool *pool, TwsHandle handle) {
    uint32_t answer = 7;
    OK(tws_pool_contains(pool, handle, &answer));
    return answer;
}

static void asking_after_an_entity_that_is_gone_is_no_error(void) {
    TwsPool *other = tweens_of(TWS_TYPE_VEC2), *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsHandle handle = spawn(pool, scalar_line(0, 1)), foreign = spawn(other, line_from_origin(1, 1));
    REFUSED(tws_pool_contains(NULL, handle, &(uint32_t){0}), TWS_STATUS_NULL_POINTER, "`pool`");
    REFUSED(tws_pool_contains(pool, handle, NULL), TWS_STATUS_NULL_POINTER, "`contains`");
    CHECK(contains(pool, handle) == 1 && contains(pool, 0) == 0 && contains(pool, foreign) == 0);
    step(pool, 1);
    CHECK(contains(pool, handle) == 0 && strcmp(tws_last_error(), "`contains` is null") == 0);
}

static void entities_are_found_by_place_and_by_tag(void) {
    TwsPool *scalars = tweens_of(TWS_TYPE_SCALAR), *pool = tweens_of(TWS_TYPE_VEC2);
    TwsTweenDef far = line_from_origin(200, 0);
    TwsHandle near = spawn(pool, line_from_origin(20, 0)), found[2] = {0};
    size_t count;
    far.tag = 3;
    spawn(pool, far);
    spawn(pool, far);
    step(pool, 0.5);
    OK(tws_pool_find_within(pool, VEC2(10, 3), 3, found, 2, &count));
    CHECK(count == 1 && found[0] == near && found[1] == 0);
    OK(tws_pool_find_within(pool, VEC2(50, 50), 1, NULL, 0, &count));
    CHECK(count == 0);

    TwsValue *low = VEC2(0, -1), *high = VEC2(50, 1);
    REFUSED(tws_pool_find_outside(pool, low, high, found, 1, &count), TWS_STATUS_SHORT_BUFFER,
            "2 were found");
    REFUSED(tws_pool_find_outside(pool, low, high, NULL, 2, &count), TWS_STATUS_NULL_POINTER, "`handles`");
    REFUSED(tws_pool_find_outside(pool, low, high, found, 2, NULL), TWS_STATUS_NULL_POINTER, "`count`");
    REFUSED(tws_pool_find_outside(pool, high, low, found, 2, &count), TWS_STATUS_OUT_OF_RANGE, "corner");
    REFUSED(tws_pool_find_within(pool, low, 1, found, SIZE_MAX, &count), TWS_STATUS_OUT_OF_RANGE, "count");
    REFUSED(tws_pool_find_within(scalars, low, 1, found, 2, &count), TWS_STATUS_INCOMPATIBLE, "vec2 or vec3");
    CHECK(found[0] == near && count == 0);
    OK(tws_pool_find_outside(pool, low, high, found, 2, &count));
    CHECK(count == 2 && value_of(pool, found[0]).vec2.x == 100 && value_of(pool, found[1]).vec2.x == 100);

    OK(tws_pool_remove_tagged(pool, 3, &count));
    OK(tws_pool_shrink_to_fit(pool));
    CHECK(count == 2 && count_of(pool) == 1 && value_of(pool, near).vec2.x == 10);
}

static void a_snapshot_takes_a_pool_back(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR), *twin = tweens_of(TWS_TYPE_SCALAR);
    TwsHandle handle = spawn(pool, scalar_line(0, 100));
    uint64_t at_start = checksum_of(pool);
    TwsSnapshot *snapshot;
    OK(tws_snapshot_create(pool, &snapshot));
    step(pool, 2);
    CHECK(checksum_of(pool) != at_start);
    OK(tws_pool_restore(pool, snapshot));
    CHECK(checksum_of(pool) == at_start);

    step(pool, 0.5);
    OK(tws_pool_save(pool, snapshot));
    TwsPool *other = tweens_of(TWS_TYPE_VEC2);
    REFUSED(tws_pool_restore(other, snapshot), TWS_STATUS_INCOMPATIBLE, "a pool of scalar tweens");
    REFUSED(tws_pool_save(other, snapshot), TWS_STATUS_INCOMPATIBLE, "a pool of scalar tweens");
    REFUSED(tws_pool_save(other, (void *)other), TWS_STATUS_BAD_POINTER, "not a TwsSnapshot");
    REFUSED(tws_pool_restore(other, NULL), TWS_STATUS_NULL_POINTER, "`snapshot`");
    REFUSED(tws_snapshot_create(pool, NULL), TWS_STATUS_NULL_POINTER, "`snapshot`");
    REFUSED(tws_snapshot_destroy((void *)other), TWS_STATUS_BAD_POINTER, "not a TwsSnapshot");
    OK(tws_pool_restore(twin, snapshot));
    OK(tws_snapshot_destroy(snapshot));
    CHECK(value_of(twin, handle).scalar == 50);
}

static void bad_calls_on_a_pool_are_refused(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR), *unmade = NULL;
    TwsPoolInfo info;
    Events events;
    spawn(pool, scalar_line(0, 1));
    REFUSED(tws_pool_create_tweens(6, &unmade), TWS_STATUS_BAD_ENUM, "TwsType");
    REFUSED(tws_pool_create_tweens(TWS_TYPE_VEC2, NULL), TWS_STATUS_NULL_POINTER, "`pool`");
    REFUSED(tws_pool_create_followers(TWS_TYPE_VEC4, &unmade), TWS_STATUS_INCOMPATIBLE, "TWS_TYPE_VEC3");
    REFUSED(tws_pool_destroy((void *)ease_named("linear")), TWS_STATUS_BAD_POINTER, "not a TwsPool");
    REFUSED(tws_pool_step(pool, NAN, NULL, NULL, 0), TWS_STATUS_OUT_OF_RANGE, "NaN");
    REFUSED(tws_pool_step(pool, 1, &events.at, NULL, sizeof(TwsEvent)), TWS_STATUS_NULL_POINTER, "`count`");
    REFUSED(tws_pool_step(pool, 1, &events.at, &events.count, 0), TWS_STATUS_BAD_SIZE, "TwsEvent");
    REFUSED(tws_pool_set_time_scale(pool, -1), TWS_STATUS_OUT_OF_RANGE, "scale");
    REFUSED(tws_pool_remove_tagged(pool, 0, misaligned(&events)), TWS_STATUS_BAD_POINTER, "`removed`");
    REFUSED(tws_pool_count(pool, NULL), TWS_STATUS_NULL_POINTER, "`count`");
    REFUSED(tws_pool_checksum(pool, NULL), TWS_STATUS_NULL_POINTER, "`checksum`");
    REFUSED(tws_pool_info(NULL, &info, sizeof info), TWS_STATUS_NULL_POINTER, "`pool`");
    REFUSED(tws_pool_pause_clock(NULL), TWS_STATUS_NULL_POINTER, "`pool`");
    REFUSED(tws_pool_resume_clock(NULL), TWS_STATUS_NULL_POINTER, "`pool`");
    REFUSED(tws_pool_clear(NULL), TWS_STATUS_NULL_POINTER, "`pool`");
    REFUSED(tws_pool_shrink_to_fit(NULL), TWS_STATUS_NULL_POINTER, "`pool`");
    CHECK(unmade == NULL);
}

void test_pools(void) {
    run(the_clock_is_scaled_and_paused);
    run(a_backend_can_be_forced_if_the_processor_has_it);
    run(events_last_while_the_pool_changes);
    run(asking_after_an_entity_that_is_gone_is_no_error);
    run(entities_are_found_by_place_and_by_tag);
    run(a_snapshot_takes_a_pool_back);
    run(bad_calls_on_a_pool_are_refused);
}
