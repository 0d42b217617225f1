// Shots: their options, their bounds and steering them.

#include "check.h"

// Flies `good` with some fields changed, and checks where it is after a second.
#define FLIES_TO(changes, to_x, to_y)                                                                        \
    (def = good, changes, at = after_a_second(pool, def), NEAR(at.vec2.x, to_x), NEAR(at.vec2.y, to_y))

static TwsValue after_a_second(TwsPool *pool, TwsShotDef def) {
    TwsValue value;
    OK(tws_entity_predict(pool, fire(pool, def), 1, &value));
    return value;
}

static void each_option_bends_the_flight(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef good = shot_at(10), def;
    TwsValue at;
    FLIES_TO(def.from.point = *VEC2(0, 5), 10, 5);
    FLIES_TO(def.from.anchor = anchor_at(pool, 1, 2), 11, 2);
    FLIES_TO(def.angle = PI / 2, 0, 10);
    FLIES_TO(def.heading = *VEC2(3, 4), 6, 8);
    FLIES_TO((def.duration = (double)INFINITY, def.min_speed = -INFINITY, def.max_speed = INFINITY), 10, 0);
    FLIES_TO(def.aimed_at.point = *VEC2(-40, 30), -8, 6);
    FLIES_TO(def.aimed_at.anchor = anchor_at(pool, 0, -1), 0, -10);
    FLIES_TO((def.speed = TWS_UNSET, def.velocity = *VEC2(0, 7)), 0, 7);
    FLIES_TO(def.veer = -PI / 2, 0, -10);
    FLIES_TO(def.delay = 0.25, 7.5, 0);
    FLIES_TO(def.duration = 0.5, 5, 0);
    FLIES_TO(def.acceleration = -20, 0, 0);
    FLIES_TO((def.acceleration = -20, def.min_speed = 0), 2.5, 0);
    FLIES_TO((def.acceleration = 20, def.max_speed = 20), 17.5, 0);
    FLIES_TO(def.turn = PI, 0, 20 / PI);
    FLIES_TO(def.drag = 2, 5 * (1 - exp(-2)), 0);
    FLIES_TO(def.gravity = *VEC2(0, -8), 10, -4);
    FLIES_TO(def.drift = *VEC2(0, 3), 10, 3);
    FLIES_TO((def.wave_frequency = 0.25f, def.wave_amplitude = 2), 10, 2);
    FLIES_TO((def.wave_frequency = 0.25f, def.wave_amplitude = 2, def.wave_phase = PI), 10, -2);

    good.duration = 2;
    good.fly_to.point = *VEC2(20, 40);
    FLIES_TO(def.tag = 1, 10, 10);
    FLIES_TO(def.arriving = *VEC2(0, 0), 12.5, 20);
}

static void a_3d_shot_turns_about_its_axis(void) {
    TwsShotDef def = shot_at(10);
    def.turn = PI;
    def.axis.vec3 = (TwsVec3){0, 1, 0};
    NEAR(after_a_second(shots_of(TWS_TYPE_VEC3), def).vec3.z, -20 / PI);
}

static void a_homing_shot_turns_by_its_limit(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef def = shot_at(10);
    def.homing = anchor_at(pool, 0, 1000);
    def.turn_limit = 2;
    TwsHandle missile = fire(pool, def);
    float angle;
    step(pool, 0.25);
    OK(tws_entity_angle(pool, missile, &angle));
    NEAR(angle, 0.5);
}

static void a_new_motion_keeps_the_tag_unless_it_has_one(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef def = shot_at(1);
    TwsEntityInfo info;
    def.tag = 7;
    TwsHandle handle = fire(pool, def);
    def.tag = 0;
    OK(tws_shot_set_motion(pool, handle, &def));
    OK(tws_entity_info(pool, handle, &info, sizeof info));
    CHECK(info.tag == 7);
    def.tag = 9;
    OK(tws_shot_set_motion(pool, handle, &def));
    OK(tws_entity_info(pool, handle, &info, sizeof info));
    CHECK(info.tag == 9);
}

static void a_shot_reports_its_start_and_leaves_the_bounds(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef def = shot_at(10);
    def.flags = TWS_REPORT_START;
    def.heading = *VEC2(0, -1);
    def.tag = 7;
    OK(tws_pool_set_bounds(pool, VEC2(-INFINITY, -5), VEC2(INFINITY, 5)));
    TwsHandle handle = fire(pool, def);
    Events events = step(pool, 2);
    CHECK(events.count == 2 && events.at[0].kind == TWS_EVENT_KIND_STARTED);
    const TwsEvent *left = &events.at[1];
    CHECK(left->kind == TWS_EVENT_KIND_LEFT_BOUNDS && left->handle == handle && left->tag == 7);
    NEAR(left->value.vec2.y, -5);
    NEAR(left->direction.vec2.y, -1);
    NEAR(left->left_over, 1.5);
    REFUSED(tws_pool_set_bounds(pool, VEC2(1, 0), VEC2(0, 0)), TWS_STATUS_OUT_OF_RANGE, "high corner");
    REFUSED(tws_pool_set_bounds(pool, VEC2(1, 0), NULL), TWS_STATUS_NULL_POINTER, "`high`");
}

static TwsVec2 own_velocity(const TwsPool *pool, TwsHandle handle) {
    TwsValue velocity;
    OK(tws_shot_own_velocity(pool, handle, &velocity));
    return velocity.vec2;
}

static void a_shot_is_steered(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsHandle one = fire(pool, shot_at(10)), other = fire(pool, shot_at(10));
    TwsValue velocity;
    OK(tws_entity_set_rate(pool, one, 0.5f));
    OK(tws_entity_velocity(pool, one, &velocity));
    CHECK(velocity.vec2.x == 5 && own_velocity(pool, one).x == 10);
    OK(tws_shot_set_velocity(pool, one, VEC2(3, -4)));
    OK(tws_shot_bounce(pool, one, VEC2(0, 2), 0.5f));
    NEAR(own_velocity(pool, one).y, 2);

    size_t changed;
    const TwsHandle handles[] = {one, 0, other};
    OK(tws_shot_set_velocity_batch(pool, handles, 3, (float[]){1, 0, 9, 9, 0, 2}, &changed));
    CHECK(changed == 2 && own_velocity(pool, one).x == 1 && own_velocity(pool, other).y == 2);

    step(pool, 1);
    TwsShotDef faster = shot_at(20);
    OK(tws_shot_set_motion(pool, other, &faster));
    step(pool, 1);
    NEAR(value_of(pool, other).vec2.y, 22);

    REFUSED(tws_shot_set_velocity(pool, one, VEC2(NAN, 0)), TWS_STATUS_OUT_OF_RANGE, "velocity");
    REFUSED(tws_shot_set_velocity_batch(pool, handles, 2, (float[]){5, 5, NAN, 0}, NULL),
            TWS_STATUS_OUT_OF_RANGE, "velocity 1");
    REFUSED(tws_shot_set_velocity_batch(pool, handles, 1, NULL, NULL), TWS_STATUS_NULL_POINTER,
            "`velocities`");
    REFUSED(tws_shot_bounce(pool, one, VEC2(0, 0), 1), TWS_STATUS_OUT_OF_RANGE, "normal");
    REFUSED(tws_entity_restart(pool, one), TWS_STATUS_INCOMPATIBLE, "tws_shot_set_motion");
    REFUSED(tws_entity_seek(pool, one, 0), TWS_STATUS_INCOMPATIBLE, "seeking");
    REFUSED(tws_entity_set_curve_time(pool, one, 0), TWS_STATUS_INCOMPATIBLE, "curve");
}

static void a_batch_is_fired_whole_or_not_at_all(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC3);
    TwsShotDef defs[] = {shot_at(1), shot_at(2), shot_at(3)};
    TwsHandle handles[3];
    OK(tws_shot_reserve(pool, 100, defs));
    OK(tws_shot_spawn_batch(pool, defs, 3, handles));
    step(pool, 1);
    CHECK(value_of(pool, handles[2]).vec3.x == 3);
    defs[1].angle = 1;
    REFUSED(tws_shot_spawn_batch(pool, defs, 3, NULL), TWS_STATUS_INCOMPATIBLE, "batch item 1: `angle`");
    REFUSED(tws_shot_reserve(pool, SIZE_MAX, defs), TWS_STATUS_OUT_OF_RANGE, "at most");
}

static void every_shot_call_is_refused(TwsPool *pool, TwsStatus status, const char *text) {
    TwsShotDef def = shot_at(1);
    REFUSED(tws_shot_set_motion(pool, 5, &def), status, text);
    REFUSED(tws_shot_own_velocity(pool, 5, VEC2(0, 0)), status, text);
    REFUSED(tws_shot_set_velocity(pool, 5, VEC2(0, 0)), status, text);
    REFUSED(tws_shot_bounce(pool, 5, VEC2(0, 1), 1), status, text);
}

// Fires `good` with one field changed.
#define SPOILED(change, status, text)                                                                        \
    (def = good, def.change, REFUSED(tws_shot_spawn(pool, &def, NULL), status, text))

static void bad_shots_are_refused(void) {
    TwsPool *pool = NULL;
    REFUSED(tws_pool_create(TWS_TYPE_SCALAR, TWS_POOL_SHOTS, &pool), TWS_STATUS_INCOMPATIBLE,
            "TWS_TYPE_VEC2");
    every_shot_call_is_refused(pool, TWS_STATUS_NULL_POINTER, "`pool`");
    TwsPool *tweens = tweens_of(TWS_TYPE_VEC2);
    every_shot_call_is_refused(tweens, TWS_STATUS_INCOMPATIBLE, "shots, but this one has vec2 tweens");
    pool = shots_of(TWS_TYPE_VEC2);
    every_shot_call_is_refused(pool, TWS_STATUS_STALE_HANDLE, "0x5");

    TwsShotDef good = shot_at(1), def;
    SPOILED(flags = TWS_HOLD, TWS_STATUS_BAD_ENUM, "0x8");
    SPOILED(reserved = 1, TWS_STATUS_BAD_SIZE, "`reserved`");
    SPOILED(speed = NAN, TWS_STATUS_OUT_OF_RANGE, "speed");
    SPOILED(from.point.vec2.y = 1, TWS_STATUS_OUT_OF_RANGE, "point to fire from");
    SPOILED(from.anchor = anchor_at(tweens, 0, 0), TWS_STATUS_INCOMPATIBLE, "an anchor of its own");
    SPOILED(from = ((TwsPlace){1, *VEC2(1, 1)}), TWS_STATUS_INCOMPATIBLE,
            "`from` needs an anchor or a point");
    SPOILED(velocity = *VEC2(1, 0), TWS_STATUS_INCOMPATIBLE, "a speed or a velocity");
    SPOILED(axis.vec3.y = 1, TWS_STATUS_INCOMPATIBLE, "`axis` needs a pool of vec3");
    SPOILED(homing = 1, TWS_STATUS_INCOMPATIBLE, "`turn_limit`");
    SPOILED(turn_limit = 1, TWS_STATUS_INCOMPATIBLE, "`homing`");
    SPOILED(wave_phase = 1, TWS_STATUS_INCOMPATIBLE, "a wave's phase needs a wave");
    SPOILED(arriving = *VEC2(0, 0), TWS_STATUS_INCOMPATIBLE, "a place to fly to");
    SPOILED(fly_to.point = *VEC2(1, 1), TWS_STATUS_INCOMPATIBLE, "a time above 0: set `duration`");
    SPOILED(plan = (void *)tweens, TWS_STATUS_BAD_POINTER, "not a TwsPlan");
    good.angle = 0;
    SPOILED(heading.vec2.x = 1, TWS_STATUS_INCOMPATIBLE, "one at most");
    SPOILED(aimed_at.point = *VEC2(0, 0), TWS_STATUS_INCOMPATIBLE, "one at most");
}

void test_shots(void) {
    run(each_option_bends_the_flight);
    run(a_3d_shot_turns_about_its_axis);
    run(a_homing_shot_turns_by_its_limit);
    run(a_new_motion_keeps_the_tag_unless_it_has_one);
    run(a_shot_reports_its_start_and_leaves_the_bounds);
    run(a_shot_is_steered);
    run(a_batch_is_fired_whole_or_not_at_all);
    run(bad_shots_are_refused);
}
