// The index, and the questions that it answers.

#include "check.h"

static TwsFound found[8];

// The tags of what a query finds, as a set of bits.
static unsigned find(const TwsIndex *index, TwsQueryDef query) {
    size_t count;
    unsigned tags = 0;
    OK(tws_index_find(index, &query, found, COUNT(found), sizeof *found, &count));
    for (size_t i = 0; i < count; i++)
        tags |= 1u << found[i].tag;
    return tags;
}

// Asks `good` with some fields changed.
#define FINDS(changes, tags) (def = good, changes, CHECK(find(index, def) == (tags)))

static void each_question_has_its_answer(void) {
    // They are 10 apart along +X. The first has only one lap to go, and so is nearest to its end.
    TwsPool *pool = followers_of(TWS_TYPE_VEC2);
    TwsFollowerDef creep = walker(corner_path(), 10);
    TwsHandle handles[4];
    for (uint32_t i = 0; i < COUNT(handles); i++) {
        creep.tag = i;
        creep.start_at = 10 * (float)i;
        creep.laps = i ? 2 : 1;
        creep.hitbox = (TwsHitbox){.radius = 1, .layers = 1u << i % 2};
        handles[i] = follow(pool, creep);
    }
    TwsIndex *index;
    OK(tws_index_create(pool, &index));

    TwsQueryDef good = tws_default_query_def(), def;
    good.center = *VEC2(12, 0);
    good.radius = 11.5f;
    FINDS(def.find = TWS_FIND_WITHIN, 0x7);
    FINDS(def.mask = 1, 0x5);
    FINDS(def.except = handles[0], 0x6);
    FINDS(def.find = TWS_FIND_NEAREST, 0x2);
    FINDS((def.find = TWS_FIND_NEAREST, def.except = handles[1]), 0x4);
    FINDS((def.find = TWS_FIND_NEAREST, def.radius = 0.5f), 0);
    FINDS((def = tws_default_query_def(), def.find = TWS_FIND_NEAREST, def.center.vec2.x = -500), 0x1);
    FINDS(def.find = TWS_FIND_NEAREST_END, 0x1);
    FINDS((def.find = TWS_FIND_FURTHEST_ALONG, def.mask = 2), 0x2);
    FINDS(def.find = TWS_FIND_FURTHEST_ALONG, 0x4);
    CHECK(found->handle == handles[2] && found->hitbox.radius == 1 && found->hitbox.layers == 1);
    NEAR(found->value.vec2.x, 20);
    NEAR(found->distance, 20);
    NEAR(found->remaining, 380);

    good = tws_default_query_def();
    good.from = *VEC2(15, -1);
    good.to = *VEC2(99, 1);
    FINDS(def.find = TWS_FIND_WITHIN_BOX, 0xC);
    good.find = TWS_FIND_ALONG;
    good.from = *VEC2(25, 0);
    good.to = *VEC2(5, 0);
    FINDS(def.limit = 9, 0x6);
    FINDS(def.limit = 0, 0x0);
    FINDS(def.limit = 1, 0x4);
    NEAR(found->along, 4);

    step(pool, 1);
    FINDS(def.limit = 9, 0x6);
    OK(tws_pool_write_index(pool, index));
    FINDS(def.limit = 9, 0x3);
    OK(tws_index_destroy(index));
}

// Asks `good` with one field changed.
#define SPOILED(change, status, text)                                                                        \
    (def = good, def.change,                                                                                 \
     REFUSED(tws_index_find(index, &def, found, COUNT(found), sizeof *found, &count), status, text))

static void bad_questions_are_refused(void) {
    TwsPool *scalars = tweens_of(TWS_TYPE_SCALAR), *flat = shots_of(TWS_TYPE_VEC2),
            *pool = shots_of(TWS_TYPE_VEC3);
    TwsIndex *index;
    size_t count = 99;
    fire(pool, shot_at(0));
    fire(pool, shot_at(0));
    REFUSED(tws_index_create(scalars, &index), TWS_STATUS_INCOMPATIBLE, "vec2 or vec3");
    OK(tws_index_create(pool, &index));
    REFUSED(tws_pool_write_index(flat, index), TWS_STATUS_INCOMPATIBLE, "a pool of vec3 shots");
    REFUSED(tws_index_destroy((void *)pool), TWS_STATUS_BAD_POINTER, "not a TwsIndex");

    TwsQueryDef good = tws_default_query_def(), def;
    REFUSED(tws_index_find(index, &good, found, 1, sizeof *found, &count), TWS_STATUS_SHORT_BUFFER,
            "2 were found");
    REFUSED(tws_index_find(index, &good, NULL, 2, sizeof *found, &count), TWS_STATUS_NULL_POINTER, "`found`");
    SPOILED(flags = 1, TWS_STATUS_BAD_ENUM, "`flags`");
    SPOILED(find = 6, TWS_STATUS_BAD_ENUM, "`find`");
    SPOILED(find = TWS_FIND_NEAREST_END, TWS_STATUS_INCOMPATIBLE, "followers");
    SPOILED(radius = -1, TWS_STATUS_OUT_OF_RANGE, "radius");
    SPOILED(to.vec3.z = 1, TWS_STATUS_INCOMPATIBLE, "TWS_FIND_ALONG");
    good.find = TWS_FIND_WITHIN_BOX;
    SPOILED(center.vec3.z = 1, TWS_STATUS_INCOMPATIBLE, "no `center`");
    SPOILED(radius = 1, TWS_STATUS_INCOMPATIBLE, "`radius`");
    CHECK(count == 99);
    OK(tws_index_destroy(index));
}

void test_index(void) {
    run(each_question_has_its_answer);
    run(bad_questions_are_refused);
}
