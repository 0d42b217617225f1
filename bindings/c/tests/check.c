// Runs the tests. With `slow` it runs those that are too slow for valgrind, with `no-threads`
// those for a process that can start none, and with `grown` it expects a library whose structs have gained
// fields.

#include "check.h"

#include <stdio.h>

static int checks;
static uint64_t checksum_before;

static struct {
    TwsPool *pools[32];
    TwsEase *eases[8];
    TwsPath *paths[8];
    TwsCurve *curves[8];
    size_t pool_count, ease_count, path_count, curve_count;
} made;

void check(int holds, const char *what, const char *file, int line) {
    checks++;
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
        exit(1);
    }
}

void check_near(double actual, double expected, const char *what, const char *file, int line) {
    char message[256];
    snprintf(message, sizeof message, "%s is %.9g and not %.9g", what, actual, expected);
    check(fabs(actual - expected) <= 1e-4 * fmax(1, fabs(expected)), message, file, line);
}

static uint64_t checksum_of_newest(void) {
    return made.pool_count ? checksum_of(made.pools[made.pool_count - 1]) : 0;
}

void remember_pool(void) {
    checksum_before = checksum_of_newest();
}

void check_status(TwsStatus actual, TwsStatus expected, const char *text, const char *file, int line) {
    if (actual != expected || !strstr(tws_last_error(), text)) {
        fprintf(stderr, "status %u: %s\n", (unsigned)actual, tws_last_error());
        check(0, "the status or its message", file, line);
    }
    check(!expected || checksum_of_newest() == checksum_before, "a refusal changes nothing", file, line);
}

static TwsPool *keep(TwsPool *pool) {
    CHECK(made.pool_count < COUNT(made.pools));
    return made.pools[made.pool_count++] = pool;
}

TwsPool *tweens_of(TwsType type) {
    TwsPool *pool;
    OK(tws_pool_create_tweens(type, &pool));
    return keep(pool);
}

TwsPool *followers_of(TwsType type) {
    TwsPool *pool;
    OK(tws_pool_create_followers(type, &pool));
    return keep(pool);
}

TwsPool *shots_of(TwsType type) {
    TwsPool *pool;
    OK(tws_pool_create(type, TWS_POOL_SHOTS, &pool));
    return keep(pool);
}

TwsPool *pool_of(TwsType type, uint32_t flags) {
    TwsPool *pool;
    OK(tws_pool_create(type, flags, &pool));
    return keep(pool);
}

TwsEase *ease_named(const char *name) {
    CHECK(made.ease_count < COUNT(made.eases));
    OK(tws_ease_create_parsed(name, &made.eases[made.ease_count]));
    return made.eases[made.ease_count++];
}

static TwsPath *polyline(TwsType type, const float *points, size_t count, size_t mark_count) {
    TwsPathDef def = tws_default_path_def();
    def.value_type = type;
    def.shape = TWS_PATH_SHAPE_POLYLINE;
    def.points = points;
    def.point_count = count;
    def.marks = (float[]){150, 30};
    def.mark_count = mark_count;
    CHECK(made.path_count < COUNT(made.paths));
    OK(tws_path_create(&def, &made.paths[made.path_count]));
    return made.paths[made.path_count++];
}

TwsPath *corner_path(void) {
    return polyline(TWS_TYPE_VEC2, (float[]){0, 0, 100, 0, 100, 100}, 3, 2);
}

TwsPath *path_along_z(void) {
    return polyline(TWS_TYPE_VEC3, (float[]){0, 0, 0, 0, 0, 10}, 2, 0);
}

TwsCurve *ramp_curve(void) {
    TwsKeyframe keys[] = {{.time = 1, .segment = TWS_SEGMENT_LINEAR}, {.time = 3, .value = 0.5f}};
    TwsCurveDef def = tws_default_curve_def();
    def.keys = keys;
    def.key_count = COUNT(keys);
    CHECK(made.curve_count < COUNT(made.curves));
    OK(tws_curve_create(&def, &made.curves[made.curve_count]));
    return made.curves[made.curve_count++];
}

TwsTweenDef scalar_line(float from, float to) {
    TwsTweenDef def = tws_default_tween_def();
    def.from.scalar = from;
    def.to.scalar = to;
    return def;
}

TwsTweenDef line_from_origin(float x, float y) {
    TwsTweenDef def = tws_default_tween_def();
    def.to.vec2 = (TwsVec2){x, y};
    return def;
}

TwsFollowerDef walker(const TwsPath *path, float speed) {
    TwsFollowerDef def = tws_default_follower_def();
    def.path = path;
    def.speed = speed;
    return def;
}

TwsShotDef shot_at(float speed) {
    TwsShotDef def = tws_default_shot_def();
    def.speed = speed;
    return def;
}

TwsTargetDef ball(uint64_t id, float x, float radius) {
    TwsTargetDef def = tws_default_target_def();
    def.id = id;
    def.center.vec2.x = x;
    def.radius = radius;
    return def;
}

TwsAnchor anchor_at(TwsPool *pool, float x, float y) {
    TwsAnchor anchor;
    OK(tws_anchor_add(pool, VEC2(x, y), &anchor));
    return anchor;
}

TwsHandle fire(TwsPool *pool, TwsShotDef def) {
    TwsHandle handle;
    OK(tws_shot_spawn(pool, &def, &handle));
    return handle;
}

TwsHandle spawn(TwsPool *pool, TwsTweenDef def) {
    TwsHandle handle;
    OK(tws_tween_spawn(pool, &def, &handle));
    return handle;
}

TwsHandle follow(TwsPool *pool, TwsFollowerDef def) {
    TwsHandle handle;
    OK(tws_follower_spawn(pool, &def, &handle));
    return handle;
}

TwsValue value_of(const TwsPool *pool, TwsHandle handle) {
    TwsValue value;
    OK(tws_entity_value(pool, handle, &value));
    return value;
}

uint64_t checksum_of(const TwsPool *pool) {
    uint64_t checksum;
    OK(tws_pool_checksum(pool, &checksum));
    return checksum;
}

size_t count_of(const TwsPool *pool) {
    size_t count;
    OK(tws_pool_count(pool, &count));
    return count;
}

void *misaligned(void *pointer) {
    return (char *)pointer + 1;
}

Events step(TwsPool *pool, double dt) {
    Events events;
    OK(tws_pool_step(pool, dt, &events.at, &events.count, sizeof(TwsEvent)));
    return events;
}

Hits sweep(TwsPool *pool, const TwsTargetDef *targets, size_t count) {
    Hits hits;
    OK(tws_pool_step_against(pool, 1, targets, count, NULL, NULL, 0, &hits.at, &hits.count, sizeof(TwsHit)));
    return hits;
}

void run(void (*test)(void)) {
    test();
    while (made.ease_count)
        OK(tws_ease_destroy(made.eases[--made.ease_count]));
    while (made.path_count)
        OK(tws_path_destroy(made.paths[--made.path_count]));
    while (made.curve_count)
        OK(tws_curve_destroy(made.curves[--made.curve_count]));
    while (made.pool_count)
        OK(tws_pool_destroy(made.pools[--made.pool_count]));
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    CHECK(tws_version() == TWS_VERSION && strcmp(tws_last_error(), "") == 0);
    if (strcmp(mode, "slow") == 0) {
        test_extremes();
        test_threads();
    } else if (strcmp(mode, "no-threads") == 0) {
        test_no_threads();
    } else {
        test_eases();
        test_entities();
        test_followers();
        test_growth(strcmp(mode, "grown") == 0);
        test_hits();
        test_index();
        test_paths();
        test_patterns();
        test_payloads();
        test_pools();
        test_samples();
        test_shots();
        test_tweens();
    }
    printf("%d checks passed\n", checks);
    return 0;
}
