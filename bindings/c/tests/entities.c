// Reading and steering one entity.

#include "check.h"

static TwsEntityInfo info_of(const TwsPool *pool, TwsHandle handle) {
    TwsEntityInfo info;
    OK(tws_entity_info(pool, handle, &info, sizeof info));
    return info;
}

static void an_entity_tells_where_it_is(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_VEC2);
    TwsTweenDef def = line_from_origin(0, 100);
    def.tag = UINT64_MAX;
    def.delay = 1;
    def.laps = 3;
    def.repeat = TWS_REPEAT_PING_PONG;
    TwsHandle handle = spawn(pool, def);
    CHECK(handle != 0 && info_of(pool, handle).flags == 0);

    step(pool, 2.25);
    TwsEntityInfo info = info_of(pool, handle);
    CHECK(info.tag == UINT64_MAX && info.elapsed == 1.25 && info.total == 3 && info.lap == 1);
    CHECK(info.fraction == 0.25f && info.rate == 1);
    CHECK(info.flags == (TWS_ENTITY_STARTED | TWS_ENTITY_HEADING_BACK));

    TwsValue value;
    float angle;
    OK(tws_entity_predict(pool, handle, 0.5, &value));
    CHECK(value.vec2.y == 25 && value.floats[9] == 0);
    OK(tws_entity_predict(pool, handle, -0.75, &value));
    CHECK(value.vec2.y == 50);
    OK(tws_entity_direction(pool, handle, &value));
    CHECK(value.vec2.y == -1);
    OK(tws_entity_angle(pool, handle, &angle));
    NEAR(angle, -PI / 2);

    def.laps = TWS_ENDLESS;
    CHECK(isinf(info_of(pool, spawn(pool, def)).total));
}

static void an_entity_can_be_steered(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsHandle handle = spawn(pool, scalar_line(0, 100));
    OK(tws_entity_pause(pool, handle));
    step(pool, 0.5);
    CHECK(value_of(pool, handle).scalar == 0 && info_of(pool, handle).flags & TWS_ENTITY_PAUSED);
    OK(tws_entity_resume(pool, handle));
    OK(tws_entity_set_rate(pool, handle, 2));
    step(pool, 0.125);
    CHECK(value_of(pool, handle).scalar == 25);
    OK(tws_entity_seek(pool, handle, 0.75));
    CHECK(value_of(pool, handle).scalar == 75);
    OK(tws_entity_restart(pool, handle));
    CHECK(value_of(pool, handle).scalar == 0);
    OK(tws_entity_set_tag(pool, handle, 9));
    CHECK(info_of(pool, handle).tag == 9);

    float rate;
    step(pool, 0.25);
    OK(tws_entity_set_rate(pool, handle, -0.5f));
    OK(tws_entity_rate(pool, handle, &rate));
    step(pool, 0.5);
    CHECK(rate == -0.5f && value_of(pool, handle).scalar == 25);
    CHECK(info_of(pool, handle).flags == (TWS_ENTITY_STARTED | TWS_ENTITY_HEADING_BACK));
}

static void a_track_is_read_and_steered_in_its_curves_time(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsTweenDef def = tws_default_tween_def();
    def.shape = TWS_SHAPE_TRACK;
    def.curve = ramp_curve();
    TwsHandle track = spawn(pool, def), plain = spawn(pool, scalar_line(0, 1));
    double time;
    step(pool, 0.5);
    OK(tws_entity_curve_time(pool, track, &time));
    CHECK(time == 1.5);
    OK(tws_entity_set_curve_time(pool, track, 2));
    CHECK(value_of(pool, track).scalar == 0.25f);
    REFUSED(tws_entity_curve_time(pool, plain, &time), TWS_STATUS_INCOMPATIBLE, "a track");
    REFUSED(tws_entity_set_curve_time(pool, plain, 1), TWS_STATUS_INCOMPATIBLE, "a track");
}

static void there_are_three_ways_to_end_an_entity(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsHandle handles[5];
    TwsValue value;
    size_t removed;
    for (size_t i = 0; i < COUNT(handles); i++)
        handles[i] = spawn(pool, scalar_line(0, 100));
    step(pool, 0.25);
    OK(tws_entity_finish(pool, handles[0], &value));
    CHECK(value.scalar == 100);
    OK(tws_entity_stop(pool, handles[1], &value));
    CHECK(value.scalar == 25);
    OK(tws_entity_remove(pool, handles[2]));
    OK(tws_entity_remove_batch(pool, handles, 5, &removed));
    CHECK(removed == 2 && count_of(pool) == 0);

    Events events = step(pool, 0);
    CHECK(events.count == 2);
    CHECK(events.at[0].kind == TWS_EVENT_KIND_FINISHED && events.at[0].handle == handles[0]);
    CHECK(events.at[1].kind == TWS_EVENT_KIND_STOPPED && events.at[1].value.scalar == 25);
    OK(tws_entity_remove_batch(pool, NULL, 0, NULL));

    OK(tws_entity_finish(pool, spawn(pool, scalar_line(0, 1)), NULL));
    OK(tws_pool_clear(pool));
    CHECK(step(pool, 0).count == 0);
}

static void every_call_is_refused(TwsPool *pool, TwsHandle handle, TwsStatus status, const char *text) {
    TwsValue value = {.scalar = 7};
    TwsEntityInfo info;
    REFUSED(tws_entity_info(pool, handle, &info, sizeof info), status, text);
    REFUSED(tws_entity_value(pool, handle, &value), status, text);
    REFUSED(tws_entity_predict(pool, handle, 1, &value), status, text);
    REFUSED(tws_entity_direction(pool, handle, &value), status, text);
    REFUSED(tws_entity_angle(pool, handle, &value.scalar), status, text);
    REFUSED(tws_entity_curve_time(pool, handle, &info.total), status, text);
    REFUSED(tws_entity_set_curve_time(pool, handle, 1), status, text);
    REFUSED(tws_entity_set_tag(pool, handle, 1), status, text);
    REFUSED(tws_entity_rate(pool, handle, &value.scalar), status, text);
    REFUSED(tws_entity_set_rate(pool, handle, 2), status, text);
    REFUSED(tws_entity_seek(pool, handle, 1), status, text);
    REFUSED(tws_entity_pause(pool, handle), status, text);
    REFUSED(tws_entity_resume(pool, handle), status, text);
    REFUSED(tws_entity_restart(pool, handle), status, text);
    REFUSED(tws_entity_finish(pool, handle, &value), status, text);
    REFUSED(tws_entity_stop(pool, handle, &value), status, text);
    REFUSED(tws_entity_remove(pool, handle), status, text);
    REFUSED(tws_tween_retarget(pool, handle, &value, 1), status, text);
    REFUSED(tws_tween_set_end(pool, handle, &value), status, text);
    REFUSED(tws_tween_spring_velocity(pool, handle, &value), status, text);
    CHECK(value.scalar == 7);
}

static void bad_pools_and_handles_are_refused(void) {
    TwsPool *scalars = tweens_of(TWS_TYPE_SCALAR), *pool = tweens_of(TWS_TYPE_VEC2);
    TwsHandle foreign = spawn(scalars, scalar_line(0, 1)), gone = spawn(pool, line_from_origin(1, 1));
    every_call_is_refused(pool, foreign, TWS_STATUS_STALE_HANDLE, "is stale");
    OK(tws_entity_remove(pool, gone));
    TwsHandle heir = spawn(pool, line_from_origin(2, 2));
    every_call_is_refused(pool, gone, TWS_STATUS_STALE_HANDLE, "is stale");
    every_call_is_refused(pool, UINT64_MAX, TWS_STATUS_STALE_HANDLE, "0xffffffffffffffff");
    every_call_is_refused(pool, 0, TWS_STATUS_STALE_HANDLE, "handle is null");
    every_call_is_refused(NULL, heir, TWS_STATUS_NULL_POINTER, "`pool` is null");
    every_call_is_refused(misaligned(pool), heir, TWS_STATUS_BAD_POINTER, "not aligned");
    every_call_is_refused((void *)corner_path(), heir, TWS_STATUS_BAD_POINTER, "not a TwsPool");
}

static void bad_arguments_are_refused_before_anything_happens(void) {
    TwsPool *quats = tweens_of(TWS_TYPE_QUAT), *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsHandle handle = spawn(pool, scalar_line(0, 1));
    TwsValue values[2];
    REFUSED(tws_entity_finish(pool, handle, misaligned(values)), TWS_STATUS_BAD_POINTER, "`value`");
    REFUSED(tws_entity_stop(pool, handle, misaligned(values)), TWS_STATUS_BAD_POINTER, "`value`");
    REFUSED(tws_entity_value(pool, handle, NULL), TWS_STATUS_NULL_POINTER, "`value`");
    REFUSED(tws_entity_seek(pool, handle, NAN), TWS_STATUS_OUT_OF_RANGE, "NaN");
    REFUSED(tws_entity_set_rate(pool, handle, INFINITY), TWS_STATUS_OUT_OF_RANGE, "rate");
    REFUSED(tws_entity_predict(pool, handle, -2e9, values), TWS_STATUS_OUT_OF_RANGE, "look ahead");
    REFUSED(tws_entity_angle(pool, handle, &values->scalar), TWS_STATUS_INCOMPATIBLE, "has scalar tweens");
    REFUSED(tws_entity_direction(quats, handle, values), TWS_STATUS_INCOMPATIBLE, "has quat tweens");
    REFUSED(tws_entity_remove_batch(pool, NULL, 1, NULL), TWS_STATUS_NULL_POINTER, "`handles`");
    REFUSED(tws_entity_remove_batch(pool, &handle, SIZE_MAX, NULL), TWS_STATUS_OUT_OF_RANGE, "count");
    REFUSED(tws_entity_remove_batch(pool, &handle, 1, misaligned(values)), TWS_STATUS_BAD_POINTER,
            "`removed`");
}

void test_entities(void) {
    run(an_entity_tells_where_it_is);
    run(an_entity_can_be_steered);
    run(a_track_is_read_and_steered_in_its_curves_time);
    run(there_are_three_ways_to_end_an_entity);
    run(bad_pools_and_handles_are_refused);
    run(bad_arguments_are_refused_before_anything_happens);
}
