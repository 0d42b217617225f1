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
    OK(tws_follower_reserve(pool, defs, 10));
    OK(tws_follower_spawn_batch(pool, defs, 3, handles));
    step(pool, 0.5);
    NEAR(distance_of(pool, handles[0]), 100);
    NEAR(distance_of(pool, handles[1]), 12.5);
    NEAR(distance_of(pool, handles[2]), 15);

    defs[1].path = NULL;
    REFUSED(tws_follower_spawn_batch(pool, defs, 3, NULL), TWS_STATUS_NULL_POINTER,
            "item 1 of the batch: `path`");
    REFUSED(tws_follower_reserve(pool, &defs[1], 1), TWS_STATUS_NULL_POINTER, "`path`");
}

static void each_ending_has_its_event(void) {
    TwsAtEnd endings[] = {TWS_AT_END_FINISH, TWS_AT_END_HOLD, TWS_AT_END_LOOP, TWS_AT_END_TURN_BACK};
    TwsEventKind kinds[] = {TWS_EVENT_KIND_FINISHED, TWS_EVENT_KIND_ARRIVED, TWS_EVENT_KIND_LOOPED,
                            TWS_EVENT_KIND_LOOPED};
    float distances[] = {0, 200, 50, 150};
    for (int i = 0; i < 4; i++) {
        TwsPool *pool = followers_of(TWS_TYPE_VEC2);
        TwsFollowerDef def = walker(corner_path(), 100);
        def.at_end = endings[i];
        def.flags = TWS_FOLLOWER_REPORT_LAPS;
        TwsHandle handle = follow(pool, def);
        Events events = step(pool, 2.5);
        CHECK(events.count == 1 && events.at[0].kind == kinds[i]);
        if (i > 0)
            NEAR(distance_of(pool, handle), distances[i]);
    }
}

static void marks_are_reported_by_their_index(void) {
    TwsPool *pool = followers_of(TWS_TYPE_VEC2);
    TwsFollowerDef def = walker(corner_path(), 100);
    def.flags = TWS_FOLLOWER_REPORT_START | TWS_FOLLOWER_REPORT_MARKS;
    def.tag = 4;
    TwsHandle handle = follow(pool, def);
    Events events = step(pool, 1);
    CHECK(events.count == 2 && events.at[0].kind == TWS_EVENT_KIND_STARTED);
    TwsEvent passed = events.at[1];
    CHECK(passed.kind == TWS_EVENT_KIND_PASSED && passed.mark == 1 && passed.times == 1);
    CHECK(passed.tag == 4 && passed.flags == 0);
    NEAR(passed.value.vec2.x, 30);

    OK(tws_entity_set_speed(pool, handle, -80));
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
    REFUSED(tws_follower_rotation(pool, 5, &out), status, text);
    REFUSED(tws_follower_set_distance(pool, 5, 1), status, text);
    REFUSED(tws_follower_knock_back(pool, 5, 1), status, text);
    REFUSED(tws_follower_set_path(pool, 5, path_along_z(), 1), status, text);
    REFUSED(tws_follower_set_offset(pool, 5, 1), status, text);
}

static void bad_followers_are_refused(void) {
    every_follower_call_is_refused(NULL, TWS_STATUS_NULL_POINTER, "`pool`");
    every_follower_call_is_refused(tweens_of(TWS_TYPE_VEC3), TWS_STATUS_INCOMPATIBLE, "has vec3 tweens");
    TwsPool *pool = followers_of(TWS_TYPE_VEC3);
    every_follower_call_is_refused(pool, TWS_STATUS_STALE_HANDLE, "0x5");

    TwsFollowerDef def = walker(corner_path(), 1);
    REFUSED(tws_follower_spawn(pool, &def, NULL), TWS_STATUS_INCOMPATIBLE, "a pool of vec2 followers");
    def.path = path_along_z();
    def.angle = 1;
    REFUSED(tws_follower_spawn(pool, &def, NULL), TWS_STATUS_INCOMPATIBLE, "use `rotation`");
    def.at_end = 4;
    REFUSED(tws_follower_spawn(pool, &def, NULL), TWS_STATUS_BAD_ENUM, "`at_end`");
    def.duration = 1;
    REFUSED(tws_follower_spawn(pool, &def, NULL), TWS_STATUS_INCOMPATIBLE, "not both");

    pool = followers_of(TWS_TYPE_VEC2);
    def = walker(corner_path(), NAN);
    REFUSED(tws_follower_spawn(pool, &def, NULL), TWS_STATUS_OUT_OF_RANGE, "speed");
    def.rotation.z = 1;
    REFUSED(tws_follower_spawn(pool, &def, NULL), TWS_STATUS_INCOMPATIBLE, "use `angle`");
}

void test_followers(void) {
    run(a_follower_keeps_its_pace);
    run(each_ending_has_its_event);
    run(marks_are_reported_by_their_index);
    run(a_path_is_placed_for_each_follower);
    run(a_follower_can_be_moved);
    run(the_leader_is_found);
    run(bad_followers_are_refused);
}
