// Targets, hitboxes, and the steps that bring them together.

#include "check.h"

static TwsTargetDef shaped(TwsTargetShape shape) {
    TwsTargetDef def = tws_default_target_def();
    def.shape = shape;
    return def;
}

static TwsTargetDef entities_of(const TwsPool *pool) {
    TwsTargetDef def = shaped(TWS_TARGET_SHAPE_POOL);
    def.pool = pool;
    return def;
}

static void a_hit_ends_a_shot_and_tells_where(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef def = shot_at(100);
    def.tag = 3;
    TwsHandle handle = fire(pool, def);
    TwsTargetDef target = ball(7, 50, 5);
    target.graze = 20;
    OK(tws_pool_set_default_hitbox(pool, &(TwsHitbox){.radius = 5}));
    Events events;
    Hits hits;
    OK(tws_pool_step_against(pool, 1, &target, 1, &events.at, &events.count, sizeof(TwsEvent), &hits.at,
                             &hits.count, sizeof(TwsHit)));
    CHECK(hits.count == 2 && hits.at[0].flags == TWS_HIT_GRAZE);
    NEAR(hits.at[0].time, 0.25);
    const TwsHit *hit = &hits.at[1];
    CHECK(hit->flags == TWS_HIT_LAST && hit->handle == handle && hit->tag == 3 && hit->target == 7);
    NEAR(hit->time, 0.4);
    NEAR(hit->point.vec2.x, 45);
    NEAR(hit->normal.vec2.x, -1);
    CHECK(events.count == 1 && events.at->kind == TWS_EVENT_KIND_HIT && count_of(pool) == 0);
    NEAR(events.at->value.vec2.x, 40);
    CHECK(sweep(pool, NULL, 0).count == 0);
}

// When a point that flies along +X at 100 a second first touches the target, or -1.
static double time_to(TwsType type, TwsTargetDef target) {
    TwsPool *pool = shots_of(type);
    fire(pool, shot_at(100));
    Hits hits = sweep(pool, &target, 1);
    return hits.count ? hits.at->time : -1;
}

static void each_shape_is_hit_on_its_surface(void) {
    NEAR(time_to(TWS_TYPE_VEC3, ball(0, 50, 10)), 0.4);
    TwsTargetDef def = ball(0, 50, 10);
    def.moved_by = *VEC2(-100, 0);
    NEAR(time_to(TWS_TYPE_VEC2, def), 0.7);
    def.mask = 0;
    NEAR(time_to(TWS_TYPE_VEC2, def), -1);

    def = shaped(TWS_TARGET_SHAPE_CAPSULE);
    def.from = *VEC2(20, -5);
    def.to = *VEC2(20, 5);
    def.radius = 2;
    NEAR(time_to(TWS_TYPE_VEC2, def), 0.18);

    def = shaped(TWS_TARGET_SHAPE_OUTSIDE);
    def.from = *VEC2(-INFINITY, -1);
    def.to = *VEC2(30, 1);
    NEAR(time_to(TWS_TYPE_VEC2, def), 0.3);

    def = shaped(TWS_TARGET_SHAPE_BOX);
    def.center = *VEC2(50, 0);
    def.sides.vec3 = (TwsVec3){10, 40, 60};
    NEAR(time_to(TWS_TYPE_VEC2, def), 0.45);
    def.angle = PI / 2;
    NEAR(time_to(TWS_TYPE_VEC2, def), 0.3);
    def.angle = 0;
    def.rotation = (TwsQuat){0, HALF_ROOT_2, 0, HALF_ROOT_2};
    NEAR(time_to(TWS_TYPE_VEC3, def), 0.2);
}

static void another_pools_entities_are_targets(void) {
    TwsPool *creeps = followers_of(TWS_TYPE_VEC2), *pool = tweens_of(TWS_TYPE_VEC2);
    TwsFollowerDef creep = walker(corner_path(), 10);
    creep.start_at = 50;
    creep.hitbox.radius = 3;
    TwsHandle first = follow(creeps, creep);
    creep.start_at = 80;
    follow(creeps, creep);
    TwsTweenDef arrow = line_from_origin(100, 0);
    arrow.hitbox.radius = 2;
    spawn(pool, arrow);
    step(creeps, 1);

    // A bad target is numbered as in the list, however many the pools before it stand for.
    TwsPool *empty = tweens_of(TWS_TYPE_VEC2);
    TwsTargetDef targets[] = {entities_of(creeps), entities_of(empty), ball(0, 0, -1)};
    REFUSED(tws_pool_step_against(pool, 1, targets, 3, NULL, NULL, 0, NULL, NULL, 0), TWS_STATUS_OUT_OF_RANGE,
            "target 2: the radius");
    Hits hits = sweep(pool, targets, 1);
    CHECK(hits.count == 1 && hits.at->target == first);
    NEAR(hits.at->time, 0.5);
}

static void target_pools_must_not_share_handles(void) {
    TwsPool *one = tweens_of(TWS_TYPE_VEC2), *other = pool_of(TWS_TYPE_VEC2, TWS_POOL_PAYLOADS);
    TwsPool *copy = tweens_of(TWS_TYPE_VEC2), *pool = shots_of(TWS_TYPE_VEC2);
    TwsTargetDef targets[] = {entities_of(one), entities_of(other), entities_of(copy)};
    REFUSED(tws_pool_step_against(pool, 1, targets, 2, NULL, NULL, 0, NULL, NULL, 0), TWS_STATUS_INCOMPATIBLE,
            "target 1: a second pool of one kind");

    TwsSnapshot *snapshot;
    OK(tws_snapshot_create(copy, &snapshot));
    OK(tws_pool_set_id(one, 1));
    OK(tws_pool_set_id(other, 2));
    CHECK(sweep(pool, targets, 3).count == 0);
    // A restored pool has the id of the one that was saved.
    OK(tws_pool_save(one, snapshot));
    OK(tws_pool_restore(copy, snapshot));
    REFUSED(tws_pool_step_against(pool, 1, targets, 3, NULL, NULL, 0, NULL, NULL, 0), TWS_STATUS_INCOMPATIBLE,
            "target 2: a second pool of one kind");
    OK(tws_snapshot_destroy(snapshot));
}

static TwsHitbox hitbox_of(const TwsPool *pool, TwsHandle handle) {
    TwsHitbox hitbox;
    OK(tws_entity_hitbox(pool, handle, &hitbox));
    return hitbox;
}

static void targets_with_no_ids_are_told_apart_by_their_places(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef def = shot_at(100);
    def.hitbox.pierce = 5;
    fire(pool, def);
    TwsTargetDef targets[] = {shaped(TWS_TARGET_SHAPE_BALL), shaped(TWS_TARGET_SHAPE_BALL)};
    targets[0].center.vec2.x = 60;
    targets[1].center.vec2.x = 30;
    targets[0].radius = targets[1].radius = 5;
    Hits hits = sweep(pool, targets, 2);
    CHECK(hits.count == 2 && hits.at[0].target == 1 && hits.at[1].target == 0);
}

static void a_hitbox_says_what_a_hit_does(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsTargetDef targets[] = {ball(1, 0, 5), ball(2, 0, 5)};
    targets[1].mask = 2;
    TwsShotDef def = shot_at(0);
    def.hitbox = (TwsHitbox){.layers = 1, .pierce = 1};
    TwsHandle handle = fire(pool, def);
    TwsHitbox hitbox = hitbox_of(pool, handle);
    CHECK(memcmp(&hitbox, &def.hitbox, sizeof hitbox) == 0);
    CHECK(sweep(pool, targets, 2).count == 1 && sweep(pool, targets, 2).count == 0);
    OK(tws_entity_forget_hits(pool, handle));
    CHECK(sweep(pool, targets, 2).count == 1);

    OK(tws_entity_set_hitbox(pool, handle, &(TwsHitbox){.flags = TWS_HITBOX_NO_LAYERS}));
    CHECK(hitbox_of(pool, handle).flags == TWS_HITBOX_NO_LAYERS && sweep(pool, targets, 2).count == 0);
    OK(tws_entity_forget_hits(pool, handle));
    OK(tws_entity_set_hitbox(pool, handle, &(TwsHitbox){.radius = 2, .flags = TWS_HITBOX_ONLY_REPORT}));
    CHECK(sweep(pool, targets, 2).count == 2 && sweep(pool, targets, 2).count == 2);
    hitbox = hitbox_of(pool, handle);
    CHECK(hitbox.radius == 2 && hitbox.layers == TWS_ALL_LAYERS && hitbox.flags == TWS_HITBOX_ONLY_REPORT);

    hitbox.pierce = 1;
    REFUSED(tws_entity_set_hitbox(pool, handle, &hitbox), TWS_STATUS_INCOMPATIBLE, "`pierce`");
    hitbox.flags = TWS_HITBOX_NO_LAYERS;
    REFUSED(tws_entity_set_hitbox(pool, handle, &hitbox), TWS_STATUS_INCOMPATIBLE, "`layers`");
    REFUSED(tws_pool_set_default_hitbox(pool, &(TwsHitbox){.flags = 4}), TWS_STATUS_BAD_ENUM, "0x4");
    REFUSED(tws_pool_set_default_hitbox(pool, &(TwsHitbox){.radius = -1}), TWS_STATUS_OUT_OF_RANGE, "radius");
    REFUSED(tws_entity_set_hitbox(pool, 5, &def.hitbox), TWS_STATUS_STALE_HANDLE, "0x5");
    REFUSED(tws_entity_hitbox(pool, 5, &hitbox), TWS_STATUS_STALE_HANDLE, "0x5");
    REFUSED(tws_entity_forget_hits(pool, 5), TWS_STATUS_STALE_HANDLE, "0x5");
    TwsTweenDef fade = scalar_line(0, 1);
    fade.hitbox.radius = 1;
    pool = tweens_of(TWS_TYPE_SCALAR);
    REFUSED(tws_tween_spawn(pool, &fade, NULL), TWS_STATUS_INCOMPATIBLE, "`hitbox` needs a pool of vec2");
}

// Whether an arch, which rises to 5, hits a ball that lies on its chord.
static size_t hits_under_an_arch(float tolerance) {
    TwsPool *pool = tweens_of(TWS_TYPE_VEC2);
    TwsTweenDef arch = line_from_origin(100, 0);
    arch.shape = TWS_SHAPE_QUADRATIC;
    arch.control = *VEC2(50, 10);
    spawn(pool, arch);
    OK(tws_pool_set_hit_tolerance(pool, tolerance));
    REFUSED(tws_pool_set_hit_tolerance(pool, -1), TWS_STATUS_OUT_OF_RANGE, "tolerance");
    TwsTargetDef target = ball(0, 50, 1);
    return sweep(pool, &target, 1).count;
}

static void a_loose_tolerance_cuts_corners(void) {
    CHECK(hits_under_an_arch(0.1f) == 0 && hits_under_an_arch(100) == 1);
}

// Steps against `good` with one field changed.
#define SPOILED(change, status, text)                                                                        \
    (def = good, def.change,                                                                                 \
     REFUSED(tws_pool_step_against(pool, 1, &def, 1, NULL, NULL, 0, NULL, NULL, 0), status, text))

static void bad_targets_are_refused(void) {
    TwsPool *solid = shots_of(TWS_TYPE_VEC3), *scalars = tweens_of(TWS_TYPE_SCALAR);
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    fire(pool, shot_at(1));
    TwsTargetDef good = ball(0, 0, 1), def;
    SPOILED(size = 0, TWS_STATUS_BAD_SIZE, "TwsTargetDef");
    SPOILED(reserved = 1, TWS_STATUS_BAD_SIZE, "`reserved`");
    SPOILED(shape = 5, TWS_STATUS_BAD_ENUM, "target 0: `shape`");
    SPOILED(graze = 0.5f, TWS_STATUS_OUT_OF_RANGE, "target 0: the radius that grazes");
    SPOILED(to.vec2.x = 1, TWS_STATUS_INCOMPATIBLE, "`from` or `to`");
    SPOILED(sides.vec2.x = 1, TWS_STATUS_INCOMPATIBLE, "needs a box");
    SPOILED(angle = 1, TWS_STATUS_INCOMPATIBLE, "needs a box");
    SPOILED(pool = solid, TWS_STATUS_INCOMPATIBLE, "TWS_TARGET_SHAPE_POOL");
    good = shaped(TWS_TARGET_SHAPE_BOX);
    SPOILED(radius = 1, TWS_STATUS_INCOMPATIBLE, "`radius`");
    SPOILED(rotation.z = 1, TWS_STATUS_INCOMPATIBLE, "use `angle`");
    good = shaped(TWS_TARGET_SHAPE_POOL);
    SPOILED(center.vec2.x = 1, TWS_STATUS_INCOMPATIBLE, "`center`");
    SPOILED(id = 1, TWS_STATUS_INCOMPATIBLE, "no other field");
    SPOILED(pool = NULL, TWS_STATUS_NULL_POINTER, "target 0: `pool`");
    SPOILED(pool = pool, TWS_STATUS_INCOMPATIBLE, "the one that steps");
    SPOILED(pool = solid, TWS_STATUS_INCOMPATIBLE, "has vec3 shots");
    SPOILED(pool = scalars, TWS_STATUS_INCOMPATIBLE, "vec2 or vec3");

    Hits hits;
    REFUSED(tws_pool_step_against(pool, NAN, NULL, 0, NULL, NULL, 0, NULL, NULL, 0), TWS_STATUS_OUT_OF_RANGE,
            "NaN");
    REFUSED(tws_pool_step_against(pool, 1, NULL, 1, NULL, NULL, 0, NULL, NULL, 0), TWS_STATUS_NULL_POINTER,
            "`targets`");
    REFUSED(tws_pool_step_against(pool, 1, &good, SIZE_MAX, NULL, NULL, 0, NULL, NULL, 0),
            TWS_STATUS_OUT_OF_RANGE, "count");
    REFUSED(tws_pool_step_against(pool, 1, NULL, 0, NULL, NULL, 0, &hits.at, NULL, sizeof(TwsHit)),
            TWS_STATUS_NULL_POINTER, "`hit_count`");
    REFUSED(tws_pool_step_against(scalars, 1, NULL, 0, NULL, NULL, 0, NULL, NULL, 0), TWS_STATUS_INCOMPATIBLE,
            "vec2 or vec3");
}

void test_hits(void) {
    run(a_hit_ends_a_shot_and_tells_where);
    run(each_shape_is_hit_on_its_surface);
    run(another_pools_entities_are_targets);
    run(target_pools_must_not_share_handles);
    run(targets_with_no_ids_are_told_apart_by_their_places);
    run(a_hitbox_says_what_a_hit_does);
    run(a_loose_tolerance_cuts_corners);
    run(bad_targets_are_refused);
}
