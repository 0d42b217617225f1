// Fires a boss's patterns at a player in 2D, and a battery's at a convoy in 3D, and prints what came of
// each. `barrage.rs` makes the same calls in Rust, and prints the same.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tweenswarm.h"

enum { FRAMES = 180, TRUCKS = 8 };
static const double FRAME = 1.0 / 60.0;

static void must(TwsStatus status) {
    if (status != TWS_STATUS_OK) {
        fprintf(stderr, "tweenswarm: %s\n", tws_last_error());
        exit(1);
    }
}

static uint64_t checksum_of(const TwsPool *pool) {
    uint64_t checksum;
    must(tws_pool_checksum(pool, &checksum));
    return checksum;
}

// A spinning ring of petals that slow to a stop, and each split into darts that fly at the player.
static void emit_petals(TwsPool *pool, TwsAnchor boss, TwsAnchor player) {
    TwsShotDef petal = tws_default_shot_def();
    petal.speed = 260;
    petal.acceleration = -260;
    petal.min_speed = 0;
    petal.duration = 1;

    TwsShotDef dart = tws_default_shot_def();
    dart.speed = 300;
    dart.wave_frequency = 2;
    dart.wave_amplitude = 6;
    TwsPatternDef darts = tws_default_pattern_def();
    darts.figure = TWS_FIGURE_FAN;
    darts.count = 3;
    darts.spread = 0.4f;
    darts.aimed_at.anchor = player;
    darts.shot = &dart;

    TwsPlan *plan;
    must(tws_plan_create(TWS_TYPE_VEC2, &petal, &plan));
    must(tws_plan_split(plan, &darts));

    TwsShotDef planned = tws_default_shot_def();
    planned.plan = plan;
    planned.payload.words[0] = 1; // The damage.
    TwsPatternDef ring = tws_default_pattern_def();
    ring.count = 12;
    ring.every = 0.25;
    ring.spin = 0.13f;
    ring.from.anchor = boss;
    ring.shot = &planned;
    must(tws_pool_emit(pool, &ring, NULL));
    tws_plan_destroy(plan);
}

// Three scattered salvos of missiles.
static void emit_missiles(TwsPool *pool, TwsAnchor boss, TwsAnchor player) {
    TwsShotDef missile = tws_default_shot_def();
    missile.speed = 320;
    missile.homing = player;
    missile.turn_limit = 2;
    missile.hitbox.radius = 6;
    missile.payload.words[0] = 10;

    TwsPatternDef salvo = tws_default_pattern_def();
    salvo.count = 4;
    salvo.angle = 1.5f;
    salvo.scatter = 0.5f;
    salvo.seed = 7;
    salvo.every = 0.5;
    salvo.bursts = 3;
    salvo.from.anchor = boss;
    salvo.shot = &missile;
    must(tws_pool_emit(pool, &salvo, NULL));
}

static void fight_the_boss(void) {
    TwsPool *pool;
    TwsAnchor boss, player;
    must(tws_pool_create(TWS_TYPE_VEC2, TWS_POOL_SHOTS | TWS_POOL_PAYLOADS, &pool));
    must(tws_pool_set_bounds(pool, &(TwsValue){.vec2 = {0, 0}}, &(TwsValue){.vec2 = {1280, 720}}));
    must(tws_pool_set_default_hitbox(pool, &(TwsHitbox){.radius = 2}));
    must(tws_anchor_add(pool, &(TwsValue){.vec2 = {640, 200}}, &boss));
    must(tws_anchor_add(pool, &(TwsValue){.vec2 = {600, 600}}, &player));
    emit_petals(pool, boss, player);
    emit_missiles(pool, boss, player);

    TwsTargetDef ship = tws_default_target_def();
    ship.center.vec2 = (TwsVec2){600, 600};
    ship.moved_by.vec2 = (TwsVec2){0.5f, 0};
    ship.radius = 20;
    ship.graze = 50;
    unsigned struck = 0, grazed = 0, damage = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const TwsHit *hits;
        size_t count;
        ship.center.vec2.x += ship.moved_by.vec2.x;
        must(tws_anchor_move(pool, player, &ship.center));
        must(tws_pool_step_against(pool, FRAME, &ship, 1, NULL, NULL, 0, &hits, &count, sizeof(TwsHit)));
        for (size_t i = 0; i < count; i++) {
            if (hits[i].flags & TWS_HIT_GRAZE) {
                grazed++;
            } else {
                struck++;
                damage += hits[i].payload.words[0];
            }
        }
    }
    printf("boss: %u hits, %u grazes, %u damage, checksum %016" PRIx64 "\n", struck, grazed, damage,
           checksum_of(pool));
    tws_pool_destroy(pool);
}

static TwsPool *start_the_convoy(void) {
    static const float corners[] = {400, -200, 0, 400, 0, 0, 500, 200, 0};
    TwsPathDef outline = tws_default_path_def();
    outline.value_type = TWS_TYPE_VEC3;
    outline.shape = TWS_PATH_SHAPE_POLYLINE;
    outline.points = corners;
    outline.point_count = 3;
    outline.corner_radius = 50;
    TwsPath *road;
    TwsPool *convoy;
    must(tws_path_create(&outline, &road));
    must(tws_pool_create_followers(TWS_TYPE_VEC3, &convoy));

    TwsFollowerDef truck = tws_default_follower_def();
    truck.path = road;
    truck.speed = 60;
    truck.hitbox.radius = 15;
    for (truck.tag = 0; truck.tag < TRUCKS; truck.tag++) {
        truck.start_at = 30 * (float)truck.tag;
        must(tws_follower_spawn(convoy, &truck, NULL));
    }
    tws_path_destroy(road);
    return convoy;
}

static void shell_the_convoy(void) {
    TwsPool *convoy = start_the_convoy(), *shells;
    must(tws_pool_create_tweens(TWS_TYPE_VEC3, &shells));
    TwsTweenDef arc = tws_default_tween_def();
    arc.shape = TWS_SHAPE_QUADRATIC;
    arc.control.vec3 = (TwsVec3){200, 60, 0};
    arc.to.vec3 = (TwsVec3){450, 0, 0};
    TwsPatternDef battery = tws_default_pattern_def();
    battery.figure = TWS_FIGURE_CONE;
    battery.count = 6;
    battery.spread = 0.1f;
    battery.every = 0.1;
    battery.spin = 0.3f;
    battery.aimed_at.point.vec3 = (TwsVec3){400, -50, 0};
    battery.tween = &arc;
    must(tws_pool_emit(shells, &battery, NULL));

    TwsTargetDef trucks = tws_default_target_def();
    trucks.shape = TWS_TARGET_SHAPE_POOL;
    trucks.pool = convoy;
    size_t struck = 0, count;
    for (int frame = 0; frame < FRAMES; frame++) {
        const TwsHit *hits;
        must(tws_pool_step(convoy, FRAME, NULL, NULL, 0));
        must(tws_pool_step_against(shells, FRAME, &trucks, 1, NULL, NULL, 0, &hits, &count, sizeof(TwsHit)));
        for (size_t i = 0; i < count; i++)
            must(tws_follower_slow(convoy, hits[i].target, 0.8f, 0.5));
        struck += count;
    }

    TwsIndex *index;
    TwsFound leader = {.tag = TRUCKS};
    TwsQueryDef query = tws_default_query_def();
    query.find = TWS_FIND_NEAREST_END;
    query.center.vec3 = (TwsVec3){400, 0, 0};
    query.radius = 80;
    must(tws_index_create(convoy, &index));
    must(tws_index_find(index, &query, &leader, 1, sizeof leader, &count));
    printf("convoy: %zu hits, truck %d leads, checksums %016" PRIx64 " %016" PRIx64 "\n", struck,
           (int)leader.tag, checksum_of(convoy), checksum_of(shells));
    tws_index_destroy(index);
    tws_pool_destroy(shells);
    tws_pool_destroy(convoy);
}

int main(void) {
    fight_the_boss();
    shell_the_convoy();
    return 0;
}
