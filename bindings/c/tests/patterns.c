// Patterns and their emitters, the plans that they fire, and anchors.

#include "check.h"

static TwsEmitter emit(TwsPool *pool, TwsPatternDef def) {
    TwsEmitter emitter;
    OK(tws_pool_emit(pool, &def, &emitter));
    return emitter;
}

static TwsPatternDef ring_of(const TwsShotDef *shot, uint32_t count) {
    TwsPatternDef def = tws_default_pattern_def();
    def.shot = shot;
    def.count = count;
    return def;
}

// The number of entities that are within 0.01 of a point.
static size_t count_at(const TwsPool *pool, float x, float y, float z) {
    TwsHandle handles[16];
    size_t count;
    OK(tws_pool_find_within(pool, &(TwsValue){.vec3 = {x, y, z}}, 0.01f, handles, COUNT(handles), &count));
    return count;
}

static void fire_for_a_second(TwsPool *pool, TwsPatternDef def) {
    OK(tws_pool_clear(pool));
    emit(pool, def);
    step(pool, 1);
}

// Fires `good` with some fields changed, and checks how many it fired and where one of them is.
#define FIRES(changes, count, x, y, z)                                                                       \
    (def = good, changes, fire_for_a_second(pool, def),                                                      \
     CHECK(count_of(pool) == (count) && count_at(pool, x, y, z) == 1))

static void each_field_shapes_the_burst(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef shot = shot_at(10);
    TwsPatternDef good = ring_of(&shot, 1), def;
    FIRES(def.count = 4, 4, 0, -10, 0);
    FIRES((def.figure = TWS_FIGURE_FAN, def.count = 2, def.spread = PI), 2, 0, 10, 0);
    FIRES(def.from.point = *VEC2(0, 3), 1, 10, 3, 0);
    FIRES(def.from.anchor = anchor_at(pool, 1, 1), 1, 11, 1, 0);
    FIRES(def.radius = 5, 1, 15, 0, 0);
    FIRES(def.angle = PI, 1, -10, 0, 0);
    FIRES(def.heading = *VEC2(3, 4), 1, 6, 8, 0);
    FIRES(def.aimed_at.point = *VEC2(0, 0.5f), 1, 0, 10, 0);
    FIRES(def.delay = 0.5, 1, 5, 0, 0);
    FIRES((def.stack = 3, def.stack_speed = 2), 3, 15, 0, 0);
    FIRES((def.stack = 1, def.stack_speed = 2), 1, 10, 0, 0);
    FIRES((def.figure = TWS_FIGURE_FAN, def.spread = 0), 1, 10, 0, 0);
    FIRES((def.every = 0.25, def.bursts = 2, def.spin = PI / 2), 2, 0, 7.5f, 0);

    pool = shots_of(TWS_TYPE_VEC3);
    FIRES((def.count = 4, def.axis.vec3 = (TwsVec3){0, 1, 0}), 4, 0, 0, 10);
    FIRES((def.figure = TWS_FIGURE_CONE, def.count = 4, def.spread = PI), 4, 0, 0, -10);
    FIRES((def.figure = TWS_FIGURE_SPHERE, def.count = 2), 2, 5, 8.66f, 0);

    TwsTweenDef tween = line_from_origin(7, 0);
    tween.duration = 2;
    good = ring_of(NULL, 2);
    pool = tweens_of(TWS_TYPE_VEC2);
    FIRES(def.tween = &tween, 2, -3.5f, 0, 0);
    TwsFollowerDef follower = walker(corner_path(), 110);
    pool = followers_of(TWS_TYPE_VEC2);
    FIRES(def.follower = &follower, 2, -100, -10, 0);
}

static TwsVec2 scattered(TwsPool *pool, TwsPatternDef def) {
    TwsVec2 at;
    TwsSampleDef sample = tws_default_sample_def();
    sample.values = tws_buffer(&at, sizeof at, 1);
    fire_for_a_second(pool, def);
    OK(tws_pool_sample(pool, &sample, NULL));
    return at;
}

static void a_seed_fixes_the_scatter(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef shot = shot_at(10);
    TwsPatternDef def = ring_of(&shot, 1);
    def.scatter = 1;
    CHECK(scattered(pool, def).y != scattered(pool, def).y);
    def.seed = 0;
    CHECK(scattered(pool, def).y == scattered(pool, def).y);
    def.scatter = 0;
    def.scatter_speed = 0.5f;
    TwsVec2 at = scattered(pool, def);
    CHECK(at.y == 0 && at.x != 10 && at.x > 5 && at.x < 15);
}

static uint32_t is_firing(const TwsPool *pool, TwsEmitter emitter) {
    uint32_t has;
    OK(tws_pool_has_emitter(pool, emitter, &has));
    return has;
}

static void an_emitter_is_paused_moved_and_stopped(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef mine = shot_at(0);
    TwsPatternDef def = ring_of(&mine, 1);
    def.every = 1;
    def.delay = 0.5;
    TwsEmitter emitter = emit(pool, def);
    OK(tws_emitter_pause(pool, emitter));
    step(pool, 5);
    CHECK(count_of(pool) == 0 && is_firing(pool, emitter));
    OK(tws_emitter_resume(pool, emitter));
    OK(tws_emitter_move(pool, emitter, &(TwsPlace){.point.vec2 = {8, 0}}));
    step(pool, 1);
    OK(tws_emitter_move(pool, emitter, &(TwsPlace){.anchor = anchor_at(pool, 0, 9)}));
    step(pool, 1);
    CHECK(count_at(pool, 4, 0, 0) == 1 && count_at(pool, 0, 9, 0) == 1);
    REFUSED(tws_emitter_move(pool, emitter, NULL), TWS_STATUS_NULL_POINTER, "`to`");
    REFUSED(tws_emitter_move(pool, emitter, &def.from), TWS_STATUS_INCOMPATIBLE, "an anchor or a point");

    OK(tws_emitter_stop(pool, emitter));
    step(pool, 5);
    CHECK(count_of(pool) == 2 && !is_firing(pool, emitter) && !is_firing(pool, 0));
    REFUSED(tws_emitter_pause(pool, emitter), TWS_STATUS_STALE_HANDLE, "the emitter");
    REFUSED(tws_emitter_resume(pool, emitter), TWS_STATUS_STALE_HANDLE, "the emitter");
    REFUSED(tws_emitter_move(pool, emitter, &(TwsPlace){0}), TWS_STATUS_STALE_HANDLE, "the emitter");
    REFUSED(tws_emitter_stop(pool, emitter), TWS_STATUS_STALE_HANDLE, "the emitter");
    REFUSED(tws_pool_has_emitter(pool, emitter, NULL), TWS_STATUS_NULL_POINTER, "`has`");
}

static void a_pattern_that_runs_away_holds_its_fire(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef shot = shot_at(1);
    shot.tag = 9;
    TwsPatternDef def = ring_of(&shot, 1000000);
    def.every = 0.01;
    def.bursts = 50;
    emit(pool, def);
    Events events = step(pool, 1);
    CHECK(events.count == 1 && events.at->kind == TWS_EVENT_KIND_OVERFLOWED && count_of(pool) == 0);
    CHECK(events.at->times == 50000000 && events.at->tag == 9 && events.at->handle == 0);
}

static void a_plan_flies_its_legs_and_splits(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef out = shot_at(10), left = tws_default_shot_def(), shard = shot_at(2);
    out.duration = left.duration = 1;
    left.veer = PI / 2;
    TwsPatternDef shards = ring_of(&shard, 2);
    TwsPlan *plan;
    OK(tws_plan_create(TWS_TYPE_VEC2, &out, &plan));
    OK(tws_plan_then(plan, &left));
    OK(tws_plan_split(plan, &shards));

    TwsShotDef def = tws_default_shot_def();
    def.plan = plan;
    fire(pool, def);
    def.angle = PI;
    fire(pool, def);
    // A plan can be a leg of itself.
    OK(tws_plan_then(plan, &def));
    def.from.point = *VEC2(0, 100);
    TwsHandle twice = fire(pool, def);
    OK(tws_plan_destroy(plan));
    step(pool, 3);
    CHECK(count_of(pool) == 7 && count_at(pool, 10, 12, 0) == 1 && count_at(pool, -10, -8, 0) == 1);
    NEAR(value_of(pool, twice).vec2.x, -20);
}

static void bad_plans_are_refused(void) {
    TwsShotDef leg = shot_at(10), def = tws_default_shot_def();
    TwsPatternDef shards = ring_of(&leg, 2);
    TwsPlan *plan = NULL;
    REFUSED(tws_plan_create(TWS_TYPE_VEC4, &leg, &plan), TWS_STATUS_INCOMPATIBLE, "TWS_TYPE_VEC2");
    REFUSED(tws_plan_then(plan, &leg), TWS_STATUS_NULL_POINTER, "`plan`");
    OK(tws_plan_create(TWS_TYPE_VEC3, &leg, &plan));
    REFUSED(tws_plan_then(plan, &leg), TWS_STATUS_INCOMPATIBLE, "needs an end");
    OK(tws_plan_destroy(plan));

    leg.duration = -1;
    REFUSED(tws_plan_create(TWS_TYPE_VEC3, &leg, &plan), TWS_STATUS_OUT_OF_RANGE, "lasts");
    leg.duration = 1;
    OK(tws_plan_create(TWS_TYPE_VEC3, &leg, &plan));
    leg.delay = 1;
    REFUSED(tws_plan_then(plan, &leg), TWS_STATUS_INCOMPATIBLE, "the first leg");
    shards.every = 1;
    REFUSED(tws_plan_split(plan, &shards), TWS_STATUS_INCOMPATIBLE, "a pattern that ends");
    leg.payload.words[0] = 1;
    REFUSED(tws_plan_then(plan, &leg), TWS_STATUS_INCOMPATIBLE, "a payload");
    REFUSED(tws_plan_split(plan, &shards), TWS_STATUS_INCOMPATIBLE, "a payload");

    def.plan = plan;
    TwsPool *flat = shots_of(TWS_TYPE_VEC2), *pool = shots_of(TWS_TYPE_VEC3);
    REFUSED(tws_shot_spawn(flat, &def, NULL), TWS_STATUS_INCOMPATIBLE, "a vec3 plan needs vec3 shots");
    REFUSED(tws_plan_destroy((void *)pool), TWS_STATUS_BAD_POINTER, "not a TwsPlan");
    // The refusals have left it with its one leg.
    fire(pool, def);
    CHECK(step(pool, 1.5).count == 1 && count_of(pool) == 0);
    OK(tws_plan_destroy(plan));
}

static void a_tween_ends_on_its_anchor(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_VEC2);
    TwsTweenDef def = line_from_origin(1, 0);
    TwsValue at;
    TwsAnchor anchor = def.end_on = anchor_at(pool, 5, 5);
    spawn(pool, def);
    OK(tws_anchor_move(pool, anchor, VEC2(5, 25)));
    OK(tws_anchor_position(pool, anchor, &at));
    CHECK(at.vec2.y == 25);
    NEAR(step(pool, 2).at->value.vec2.y, 15);
    spawn(pool, def);
    OK(tws_anchor_teleport(pool, anchor, VEC2(5, 45)));
    NEAR(step(pool, 2).at->value.vec2.y, 45);

    REFUSED(tws_anchor_add(pool, VEC2(NAN, 0), &anchor), TWS_STATUS_OUT_OF_RANGE, "anchor");
    REFUSED(tws_anchor_add(pool, &at, NULL), TWS_STATUS_NULL_POINTER, "`anchor`");
    OK(tws_anchor_remove(pool, anchor));
    REFUSED(tws_anchor_move(pool, anchor, &at), TWS_STATUS_STALE_HANDLE, "the anchor");
    REFUSED(tws_anchor_move(pool, 0, &at), TWS_STATUS_STALE_HANDLE, "the anchor");
    REFUSED(tws_anchor_teleport(pool, anchor, &at), TWS_STATUS_STALE_HANDLE, "the anchor");
    REFUSED(tws_anchor_position(pool, anchor, &at), TWS_STATUS_STALE_HANDLE, "the anchor");
    REFUSED(tws_anchor_remove(pool, anchor), TWS_STATUS_STALE_HANDLE, "the anchor");
    pool = tweens_of(TWS_TYPE_VEC4);
    REFUSED(tws_anchor_add(pool, &at, &anchor), TWS_STATUS_INCOMPATIBLE, "vec2 or vec3");
    REFUSED(tws_tween_spawn(pool, &def, NULL), TWS_STATUS_INCOMPATIBLE, "`end_on`");
}

static void pools_with_different_ids_share_nothing(void) {
    TwsPool *ours = shots_of(TWS_TYPE_VEC2), *theirs = shots_of(TWS_TYPE_VEC2);
    REFUSED(tws_pool_set_id(theirs, 256), TWS_STATUS_OUT_OF_RANGE, "0 to 255");
    OK(tws_pool_set_id(theirs, 255));
    fire(theirs, shot_at(1));
    anchor_at(theirs, 0, 0);
    REFUSED(tws_entity_remove(theirs, fire(ours, shot_at(1))), TWS_STATUS_STALE_HANDLE, "stale");
    REFUSED(tws_anchor_remove(theirs, anchor_at(ours, 0, 0)), TWS_STATUS_STALE_HANDLE, "stale");
    REFUSED(tws_pool_set_id(theirs, 1), TWS_STATUS_INCOMPATIBLE, "a new id");
}

// Emits `good` with one field changed.
#define SPOILED(change, status, text)                                                                        \
    (def = good, def.change, REFUSED(tws_pool_emit(pool, &def, NULL), status, text))

static void bad_patterns_are_refused(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef shot = shot_at(1), unready = {0};
    TwsTweenDef tween = line_from_origin(1, 0);
    TwsPatternDef good = ring_of(&shot, 3), def;
    SPOILED(shot = NULL, TWS_STATUS_INCOMPATIBLE, "needs a `shot`");
    SPOILED(tween = &tween, TWS_STATUS_INCOMPATIBLE, "and nothing else");
    SPOILED(shot = &unready, TWS_STATUS_BAD_SIZE, "TwsShotDef");
    SPOILED(reserved = 1, TWS_STATUS_BAD_SIZE, "`reserved`");
    SPOILED(figure = 4, TWS_STATUS_BAD_ENUM, "`figure`");
    SPOILED(figure = TWS_FIGURE_SPHERE, TWS_STATUS_INCOMPATIBLE, "a pool of vec3");
    SPOILED(spread = 1, TWS_STATUS_INCOMPATIBLE, "`spread` needs a fan or a cone");
    SPOILED(figure = TWS_FIGURE_FAN, TWS_STATUS_INCOMPATIBLE, "a fan or a cone needs `spread`");
    SPOILED(spin = 1, TWS_STATUS_INCOMPATIBLE, "a spin needs a time between bursts");
    SPOILED(bursts = 2, TWS_STATUS_INCOMPATIBLE,
            "more than one burst needs a time between them: set `every`");
    SPOILED(every = 0, TWS_STATUS_OUT_OF_RANGE, "between bursts");
    SPOILED(count = UINT32_MAX, TWS_STATUS_OUT_OF_RANGE, "in a burst");
    good.angle = 0;
    SPOILED(heading.vec2.y = 1, TWS_STATUS_INCOMPATIBLE, "one at most");
    shot.turn_limit = 1;
    SPOILED(count = 1, TWS_STATUS_INCOMPATIBLE, "`shot`: homing");
    pool = tweens_of(TWS_TYPE_VEC2);
    SPOILED(count = 1, TWS_STATUS_INCOMPATIBLE, "needs a `tween`");
    pool = tweens_of(TWS_TYPE_SCALAR);
    SPOILED(count = 1, TWS_STATUS_INCOMPATIBLE, "vec2 or vec3");
}

void test_patterns(void) {
    run(each_field_shapes_the_burst);
    run(a_seed_fixes_the_scatter);
    run(an_emitter_is_paused_moved_and_stopped);
    run(a_pattern_that_runs_away_holds_its_fire);
    run(a_plan_flies_its_legs_and_splits);
    run(bad_plans_are_refused);
    run(a_tween_ends_on_its_anchor);
    run(pools_with_different_ids_share_nothing);
    run(bad_patterns_are_refused);
}
