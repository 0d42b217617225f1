// What each field of a follower's definition does, and the calls that only followers have.

#include "check.h"

static float distance_of(const TwsPool *pool, TwsHandle handle) {
    float distance;
    OK(tws_follower_distance(pool, handle, &distance));
    return distance;
}

static void a_follower_keeps_its_pace(void) {
    TwsPool *pool = followers_of(TWS_TYPE_VEC2);
    TwsFollowerDef defs[3];
    TwsHandle handles[3];
    OK(tws_follower_def_init(&defs[0], sizeof defs[0]));
    defs[0].path = corner_path();
    defs[1] = defs[2] = defs[0];
    defs[1].duration = 2;
    defs[1].ease = ease_named("quad-in");
    defs[2].speed = 40;
    defs[2].start_at = 5;
    defs[2].delay = 0.25;
    OK(tws_follower_reserve(pool, 10, defs));
    OK(tws_follower_spawn_batch(pool, defs, 3, handles));
    step(pool, 0.5);
    NEAR(distance_of(pool, handles[0]), 100);
    NEAR(distance_of(pool, handles[1]), 12.5);
    NEAR(distance_of(pool, handles[2]), 15);

    defs[1].path = NULL;
    REFUSED(tws_follower_spawn_batch(pool, defs, 3, NULL), TWS_STATUS_NULL_POINTER, "batch item 1: `path`");
    REFUSED(tws_follower_reserve(pool, 1, &defs[1]), TWS_STATUS_NULL_POINTER, "`path`");
}

// A lap is 200 long and takes two seconds.
static void each_ending_has_its_event(void) {
    struct {
        uint32_t flags, laps;
        TwsRepeat repeat;
        TwsEventKind kind;
        float distance, remaining;
    } endings[] = {
        {0, 1, TWS_REPEAT_RESTART, TWS_EVENT_KIND_FINISHED, 0, 0},
        {TWS_HOLD, 1, TWS_REPEAT_RESTART, TWS_EVENT_KIND_ARRIVED, 200, 0},
        {0, TWS_ENDLESS, TWS_REPEAT_RESTART, TWS_EVENT_KIND_LOOPED, 50, 150},
        {0, TWS_ENDLESS, TWS_REPEAT_PING_PONG, TWS_EVENT_KIND_LOOPED, 150, 150},
        {0, 3, TWS_REPEAT_PING_PONG, TWS_EVENT_KIND_LOOPED, 150, 350},
    };
    TwsPath *path = corner_path();
    for (size_t i = 0; i < COUNT(endings); i++) {
        TwsPool *pool = followers_of(TWS_TYPE_VEC2);
        TwsFollowerDef def = walker(path, 100);
        def.flags = TWS_REPORT_LAPS | endings[i].flags;
        def.laps = endings[i].laps;
        def.repeat = endings[i].repeat;
        TwsHandle handle = follow(pool, def);
        Events events = step(pool, 2.5);
        CHECK(events.count == 1 && events.at[0].kind == endings[i].kind && count_of(pool) == (i > 0));
        if (i > 0) {
            float remaining;
            OK(tws_follower_remaining(pool, handle, &remaining));
            NEAR(remaining, endings[i].remaining);
            NEAR(distance_of(pool, handle), endings[i].distance);
        }
    }
}

static void a_rate_is_a_factor_and_a_speed_is_a_distance_per_second(void) {
    TwsPool *pool = followers_of(TWS_TYPE_VEC2);
    TwsHandle handle = follow(pool, walker(corner_path(), 40));
    float speed, rate;
    OK(tws_entity_set_rate(pool, handle, 2));
    OK(tws_follower_speed(pool, handle, &speed));
    NEAR(speed, 80);
    step(pool, 1);
    OK(tws_follower_set_speed(pool, handle, 10));
    OK(tws_entity_rate(pool, handle, &rate));
    NEAR(rate, 0.25);
    step(pool, 1);
    NEAR(distance_of(pool, handle), 90);
    REFUSED(tws_follower_set_speed(pool, handle, NAN), TWS_STATUS_OUT_OF_RANGE, "speed");
}

static void marks_are_reported_by_their_index(void) {
    TwsPool *pool = followers_of(TWS_TYPE_VEC2);
    TwsFollowerDef def = walker(corner_path(), 100);
    def.flags = TWS_REPORT_START | TWS_REPORT_MARKS;
    def.tag = 4;
    TwsHandle handle = follow(pool, def);
    Events events = step(pool, 1);
    CHECK(events.count == 2 && events.at[0].kind == TWS_EVENT_KIND_STARTED);
    TwsEvent passed = events.at[1];
    CHECK(passed.kind == TWS_EVENT_KIND_PASSED && passed.mark == 1 && passed.times == 1);
    CHECK(passed.tag == 4 && passed.flags == 0);
    NEAR(passed.value.vec2.x, 30);

    OK(tws_follower_set_speed(pool, handle, -80));
    events = step(pool, 1);
    CHECK(events.count == 1 && events.at[0].flags == TWS_EVENT_HEADING_BACK);
}

static void a_path_is_placed_for_each_follower(void) {
    TwsPool *flat = followers_of(TWS_TYPE_VEC2), *deep = followers_of(TWS_TYPE_VEC3);
    TwsFollowerDef def = walker(corner_path(), 0);
    def.start_at = 10;
    def.offset = 3;
    def.scale = 2;
    def.angle = PI / 2;
    def.translation.vec2 = (TwsVec2){100, 200};
    TwsVec2 placed = value_of(flat, follow(flat, def)).vec2;
    NEAR(placed.x, 100 - 6);
    NEAR(placed.y, 200 + 20);

    // A quarter turn about Y takes +Z to +X, which is where an unturned follower faces.
    TwsQuat rotation;
    def = walker(path_along_z(), 0);
    def.start_at = 4;
    def.rotation = (TwsQuat){0, 1, 0, 1};
    TwsHandle handle = follow(deep, def);
    NEAR(value_of(deep, handle).vec3.x, 4);
    OK(tws_follower_rotation(deep, handle, &rotation));
    NEAR(fabsf(rotation.w), 1);
}

static void a_follower_can_be_moved(void) {
    TwsPool *pool = followers_of(TWS_TYPE_VEC2);
    TwsHandle handle = follow(pool, walker(corner_path(), 10));
    float remaining;
    OK(tws_follower_set_distance(pool, handle, 150));
    OK(tws_follower_knock_back(pool, handle, 20));
    OK(tws_follower_remaining(pool, handle, &remaining));
    NEAR(remaining, 70);
    OK(tws_follower_set_offset(pool, handle, 5));
    NEAR(value_of(pool, handle).vec2.x, 95);

    TwsPathDef def = tws_default_path_def();
    TwsPath *down;
    def.points = (float[]){0, 0, 0, -50};
    def.point_count = 2;
    OK(tws_path_create(&def, &down));
    OK(tws_follower_set_path(pool, handle, down, 20));
    OK(tws_path_destroy(down));
    step(pool, 1);
    NEAR(value_of(pool, handle).vec2.y, -30);
}

static void the_leader_is_found(void) {
    TwsPool *tweens = tweens_of(TWS_TYPE_VEC2), *pool = followers_of(TWS_TYPE_VEC2);
    TwsHandle leader = 1;
    OK(tws_pool_nearest_end(pool, &leader));
    CHECK(leader == 0);
    TwsHandle slow = follow(pool, walker(corner_path(), 10)), fast = follow(pool, walker(corner_path(), 90));
    step(pool, 1);
    OK(tws_pool_nearest_end(pool, &leader));
    CHECK(leader == fast);
    OK(tws_pool_nearest_end_within(pool, VEC2(0, 0), 20, &leader));
    CHECK(leader == slow);
    REFUSED(tws_pool_nearest_end(tweens, &leader), TWS_STATUS_INCOMPATIBLE, "followers");
    REFUSED(tws_pool_nearest_end_within(pool, VEC2(0, 0), -1, &leader), TWS_STATUS_OUT_OF_RANGE, "radius");
}

static void every_follower_call_is_refused(TwsPool *pool, TwsStatus status, const char *text) {
    TwsQuat out;
    REFUSED(tws_follower_distance(pool, 5, &out.x), status, text);
    REFUSED(tws_follower_remaining(pool, 5, &out.x), status, text);
    REFUSED(tws_follower_speed(pool, 5, &out.x), status, text);
    REFUSED(tws_follower_set_speed(pool, 5, 1), status, text);
    REFUSED(tws_follower_rotation(pool, 5, &out), status, text);
    REFUSED(tws_follower_set_distance(pool, 5, 1), status, text);
    REFUSED(tws_follower_knock_back(pool, 5, 1), status, text);
    REFUSED(tws_follower_set_path(pool, 5, path_along_z(), 1), status, text);
    REFUSED(tws_follower_set_offset(pool, 5, 1), status, text);
}

// Spawns `good` with one field changed.
#define SPOILED(change, status, text)                                                                        \
    (def = good, def.change, REFUSED(tws_follower_spawn(pool, &def, NULL), status, text))

static void slows_multiply_the_base_speed_until_they_end(void) {
    TwsPool *pool = followers_of(TWS_TYPE_VEC2);
    TwsHandle creep = follow(pool, walker(corner_path(), 10));
    float speed;
    OK(tws_follower_set_base_speed(pool, creep, 40));
    OK(tws_follower_slow(pool, creep, 0.5f, 1));
    OK(tws_follower_slow(pool, creep, 0.5f, 9));
    OK(tws_follower_base_speed(pool, creep, &speed));
    NEAR(speed, 40);
    step(pool, 2);
    OK(tws_follower_clear_slows(pool, creep));
    step(pool, 2);

    float distance;
    TwsVec2 velocity;
    TwsSampleDef sample = tws_default_sample_def();
    sample.distances = tws_buffer(&distance, sizeof distance, 1);
    sample.velocities = tws_buffer(&velocity, sizeof velocity, 1);
    OK(tws_pool_sample(pool, &sample, NULL));
    NEAR(distance, 10 + 20 + 80);
    NEAR(velocity.y, 40);
    REFUSED(tws_follower_set_base_speed(pool, creep, 0), TWS_STATUS_OUT_OF_RANGE, "base speed");
    REFUSED(tws_follower_slow(pool, creep, -1, 1), TWS_STATUS_OUT_OF_RANGE, "factor");
    REFUSED(tws_follower_base_speed(pool, 5, &speed), TWS_STATUS_STALE_HANDLE, "0x5");
    REFUSED(tws_follower_clear_slows(pool, 5), TWS_STATUS_STALE_HANDLE, "0x5");

    pool = tweens_of(TWS_TYPE_QUAT);
    REFUSED(tws_entity_velocity(pool, creep, VEC2(0, 0)), TWS_STATUS_INCOMPATIBLE, "scalars or vectors");
    REFUSED(tws_pool_sample(pool, &sample, NULL), TWS_STATUS_INCOMPATIBLE, "`velocities` needs scalars");
    pool = tweens_of(TWS_TYPE_VEC2);
    REFUSED(tws_pool_sample(pool, &sample, NULL), TWS_STATUS_INCOMPATIBLE, "`distances` needs followers");
}

static void a_renewed_slow_replaces_that_of_its_source(void) {
    TwsPool *pool = followers_of(TWS_TYPE_VEC2);
    TwsHandle creep = follow(pool, walker(corner_path(), 40));
    float speed;
    OK(tws_follower_renew_slow(pool, creep, 1, 0.1f, 9));
    OK(tws_follower_renew_slow(pool, creep, 1, 0.5f, 9));
    OK(tws_follower_renew_slow(pool, creep, 2, 0.5f, 9));
    OK(tws_follower_speed(pool, creep, &speed));
    NEAR(speed, 10);
    REFUSED(tws_follower_renew_slow(pool, creep, 1, -1, 1), TWS_STATUS_OUT_OF_RANGE, "factor");
}

static void bad_followers_are_refused(void) {
    every_follower_call_is_refused(NULL, TWS_STATUS_NULL_POINTER, "`pool`");
    every_follower_call_is_refused(tweens_of(TWS_TYPE_VEC3), TWS_STATUS_INCOMPATIBLE, "has vec3 tweens");
    TwsPool *pool = followers_of(TWS_TYPE_VEC3);
    every_follower_call_is_refused(pool, TWS_STATUS_STALE_HANDLE, "0x5");

    TwsFollowerDef good = walker(path_along_z(), 0), def;
    SPOILED(path = corner_path(), TWS_STATUS_INCOMPATIBLE, "a pool of vec2 followers");
    SPOILED(angle = 1, TWS_STATUS_INCOMPATIBLE, "use `rotation`");
    SPOILED(duration = 1, TWS_STATUS_INCOMPATIBLE, "not both");
    SPOILED(delay = 1, TWS_STATUS_INCOMPATIBLE, "a speed above 0");
    SPOILED(flags = 256, TWS_STATUS_BAD_ENUM, "0x100");
    SPOILED(flags = TWS_CYCLES_GIVEN, TWS_STATUS_INCOMPATIBLE, "TWS_CYCLES_GIVEN needs a tween");
    SPOILED(flags = TWS_CONSTANT_SPEED, TWS_STATUS_INCOMPATIBLE, "TWS_CONSTANT_SPEED needs a tween");
    SPOILED(reserved = 1, TWS_STATUS_BAD_SIZE, "`reserved`");
    SPOILED(laps = 0, TWS_STATUS_OUT_OF_RANGE, "laps");
    SPOILED(repeat = TWS_REPEAT_PING_PONG, TWS_STATUS_INCOMPATIBLE, "`repeat` needs more than one lap");
    good.laps = TWS_ENDLESS;
    SPOILED(flags = TWS_HOLD, TWS_STATUS_INCOMPATIBLE, "not endless");
    good.laps = 2;
    SPOILED(repeat = 4, TWS_STATUS_BAD_ENUM, "`repeat`");
    SPOILED(repeat = TWS_REPEAT_PING_PONG_SWAPPED, TWS_STATUS_INCOMPATIBLE, "restart or ping-pong");
    SPOILED(repeat = TWS_REPEAT_ACCUMULATE, TWS_STATUS_INCOMPATIBLE, "restart or ping-pong");

    pool = followers_of(TWS_TYPE_VEC2);
    good = walker(corner_path(), 1);
    SPOILED(speed = NAN, TWS_STATUS_OUT_OF_RANGE, "speed");
    SPOILED(rotation.z = 1, TWS_STATUS_INCOMPATIBLE, "use `angle`");
}

void test_followers(void) {
    run(a_follower_keeps_its_pace);
    run(each_ending_has_its_event);
    run(a_rate_is_a_factor_and_a_speed_is_a_distance_per_second);
    run(marks_are_reported_by_their_index);
    run(a_path_is_placed_for_each_follower);
    run(a_follower_can_be_moved);
    run(the_leader_is_found);
    run(slows_multiply_the_base_speed_until_they_end);
    run(a_renewed_slow_replaces_that_of_its_source);
    run(bad_followers_are_refused);
}
