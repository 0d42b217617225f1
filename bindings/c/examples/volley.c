// Flies a volley of bullets, walks creeps along a route, and prints what came of each. `volley.rs`
// makes the same calls in Rust, and prints the same.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tweenswarm.h"

enum { BULLETS = 600, CREEPS = 40, FRAMES = 90 };
static const double FRAME = 1.0 / 60.0;

typedef struct Instance {
    TwsVec3 position;
    float fraction;
} Instance;

static void must(TwsStatus status) {
    if (status != TWS_STATUS_OK) {
        fprintf(stderr, "tweenswarm: %s\n", tws_last_error());
        exit(1);
    }
}

// Stands in for drawing. The pool's checksum covers its state, and this covers its output.
static uint64_t draw(uint64_t hash, const void *rows, size_t bytes) {
    for (size_t at = 0; at < bytes; at += 4) {
        uint32_t word;
        memcpy(&word, (const char *)rows + at, 4);
        hash = hash * 1000003 + word;
    }
    return hash;
}

static void report(const char *name, const TwsPool *pool, size_t events, uint64_t drawn) {
    uint64_t checksum;
    must(tws_pool_checksum(pool, &checksum));
    printf("%s: %zu events, checksum %016" PRIx64 ", drawn %016" PRIx64 "\n", name, events, checksum, drawn);
}

static TwsTweenDef bullet(uint64_t tag, double delay, const TwsEase *ease) {
    TwsTweenDef def = tws_default_tween_def();
    def.shape = TWS_SHAPE_QUADRATIC;
    def.control.vec3 = (TwsVec3){300, (float)(tag % 25) * 40 - 480, (float)(tag / 25) * 40 - 480};
    def.to.vec3 = (TwsVec3){1000, (float)(tag % 3) * 260 - 260, 0};
    def.ease = ease;
    def.delay = delay;
    def.tag = tag;
    return def;
}

static void fly_the_volley(void) {
    static TwsTweenDef volley[BULLETS];
    static Instance instances[BULLETS];
    TwsPool *pool;
    TwsEase *ease;
    must(tws_pool_create_tweens(TWS_TYPE_VEC3, &pool));
    must(tws_ease_create_parsed("quad-out", &ease));
    for (uint64_t tag = 0; tag < BULLETS; tag++)
        volley[tag] = bullet(tag, (double)tag / BULLETS, ease);
    must(tws_tween_spawn_batch(pool, volley, BULLETS, NULL));

    TwsSampleDef sample = tws_default_sample_def();
    sample.values = tws_buffer(&instances->position, sizeof(Instance), BULLETS);
    sample.fractions = tws_buffer(&instances->fraction, sizeof(Instance), BULLETS);
    size_t hits = 0, count, rows;
    uint64_t drawn = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const TwsEvent *events;
        must(tws_pool_step(pool, FRAME, &events, &count, sizeof(TwsEvent)));
        for (size_t i = 0; i < count; i++) {
            TwsTweenDef again = bullet(events[i].tag, -events[i].left_over, ease);
            must(tws_tween_spawn(pool, &again, NULL));
        }
        hits += count;
        must(tws_pool_sample(pool, &sample, &rows));
        drawn = draw(drawn, instances, rows * sizeof(Instance));
    }
    report("volley", pool, hits, drawn);
    tws_ease_destroy(ease);
    tws_pool_destroy(pool);
}

static void walk_the_route(void) {
    static const float corners[] = {100, -40, 550, 250, 200, 650, 900, 700}, swamp = 300;
    TwsPathDef outline = tws_default_path_def();
    outline.points = corners;
    outline.point_count = 4;
    outline.marks = &swamp;
    outline.mark_count = 1;
    TwsPath *route;
    TwsPool *pool;
    must(tws_path_create(&outline, &route));
    must(tws_pool_create_followers(TWS_TYPE_VEC2, &pool));

    TwsFollowerDef creep = tws_default_follower_def();
    creep.path = route;
    creep.flags = TWS_REPORT_MARKS;
    for (creep.tag = 0; creep.tag < CREEPS; creep.tag++) {
        creep.speed = 200 + 10 * (float)creep.tag;
        creep.offset = creep.tag % 2 ? 12 : -12;
        must(tws_follower_spawn(pool, &creep, NULL));
    }
    tws_path_destroy(route);

    TwsVec2 positions[CREEPS];
    TwsSampleDef sample = tws_default_sample_def();
    sample.values = tws_buffer(positions, sizeof(TwsVec2), CREEPS);
    size_t passed = 0, count, rows;
    uint64_t drawn = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const TwsEvent *events;
        must(tws_pool_step(pool, FRAME, &events, &count, sizeof(TwsEvent)));
        for (size_t i = 0; i < count; i++)
            if (events[i].kind == TWS_EVENT_KIND_PASSED)
                must(tws_follower_set_speed(pool, events[i].handle, 80));
        passed += count;
        must(tws_pool_sample(pool, &sample, &rows));
        drawn = draw(drawn, positions, rows * sizeof(TwsVec2));
    }
    report("route", pool, passed, drawn);
    tws_pool_destroy(pool);
}

int main(void) {
    fly_the_volley();
    walk_the_route();
    return 0;
}
