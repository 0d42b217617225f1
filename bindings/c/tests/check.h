// Assertions, and the fixtures that several groups of tests start from.

#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tweenswarm.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define NEAR(actual, expected) check_near((double)(actual), (double)(expected), #actual, __FILE__, __LINE__)
#define OK(call) check_status((call), TWS_STATUS_OK, "", __FILE__, __LINE__)
// Also checks that the message contains `text`, and that the newest pool has not changed.
#define REFUSED(call, status, text)                                                                          \
    (remember_pool(), check_status((call), (status), (text), __FILE__, __LINE__))

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define VEC2(x, y) (&(TwsValue){.vec2 = {x, y}})
#define PI 3.14159265f
#define HALF_ROOT_2 0.70710678f

void check(int holds, const char *what, const char *file, int line);
void check_near(double actual, double expected, const char *what, const char *file, int line);
void check_status(TwsStatus actual, TwsStatus expected, const char *text, const char *file, int line);
void remember_pool(void);

// Objects from these are destroyed when the test ends.
TwsPool *tweens_of(TwsType type);
TwsPool *followers_of(TwsType type);
TwsPool *shots_of(TwsType type);
TwsPool *pool_of(TwsType type, uint32_t flags);
TwsEase *ease_named(const char *name);
// From (0, 0) to (100, 0) to (100, 100), with marks at 150 and 30.
TwsPath *corner_path(void);
// From the origin to (0, 0, 10).
TwsPath *path_along_z(void);
// Straight from 0 at time 1 to 0.5 at time 3.
TwsCurve *ramp_curve(void);

TwsTweenDef scalar_line(float from, float to);
TwsTweenDef line_from_origin(float x, float y);
TwsFollowerDef walker(const TwsPath *path, float speed);
TwsShotDef shot_at(float speed);
// Its center is on the X axis.
TwsTargetDef ball(uint64_t id, float x, float radius);
TwsAnchor anchor_at(TwsPool *pool, float x, float y);
TwsHandle fire(TwsPool *pool, TwsShotDef def);
TwsHandle spawn(TwsPool *pool, TwsTweenDef def);
TwsHandle follow(TwsPool *pool, TwsFollowerDef def);
TwsValue value_of(const TwsPool *pool, TwsHandle handle);
uint64_t checksum_of(const TwsPool *pool);
size_t count_of(const TwsPool *pool);
// One byte past `pointer`.
void *misaligned(void *pointer);

typedef struct Events {
    const TwsEvent *at;
    size_t count;
} Events;

Events step(TwsPool *pool, double dt);

typedef struct Hits {
    const TwsHit *at;
    size_t count;
} Hits;

// Steps by a second.
Hits sweep(TwsPool *pool, const TwsTargetDef *targets, size_t count);

void run(void (*test)(void));

void test_eases(void);
void test_entities(void);
void test_extremes(void);
void test_followers(void);
void test_growth(int library_has_grown);
void test_hits(void);
void test_index(void);
void test_large_samples(void);
void test_no_threads(void);
void test_paths(void);
void test_patterns(void);
void test_payloads(void);
void test_pools(void);
void test_samples(void);
void test_shots(void);
void test_threads(void);
void test_tweens(void);

#endif
