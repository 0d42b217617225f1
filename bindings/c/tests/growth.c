// Hosts and libraries of different ages. Every test also runs, unchanged, against a library whose
// structs have gained fields.

#include <stdio.h>

#include "check.h"

#define WORD sizeof(void *)
#define CANARY 0xA5

static unsigned char *fresh(void) {
    static uint64_t memory[128];
    return memset(memory, CANARY, sizeof memory);
}

// The last byte of each first version is part of a small number, so it is not the canary.
static void check_written(const unsigned char *memory, size_t size) {
    CHECK(memory[size - 1] != CANARY);
    for (size_t i = size; i < size + 64; i++)
        CHECK(memory[i] == CANARY);
}

// `call` writes a struct of `size` bytes to `memory`.
#define KEEPS_TO(first_size, call)                                                                           \
    (memory = fresh(), size = (first_size)-4, REFUSED(call, TWS_STATUS_BAD_SIZE, "bytes in this version"),   \
     size += 4, OK(call), check_written(memory, size))

// These sizes are permanent.
static void the_first_sizes_are_accepted_and_not_overrun(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsHandle handle = spawn(pool, scalar_line(0, 1));
    void *memory;
    size_t size;
    KEEPS_TO(344 + 2 * WORD, tws_tween_def_init(memory, size));
    KEEPS_TO(120 + 2 * WORD, tws_follower_def_init(memory, size));
    KEEPS_TO(24 + 7 * WORD, tws_path_def_init(memory, size));
    KEEPS_TO(32 + 2 * WORD, tws_curve_def_init(memory, size));
    KEEPS_TO(16 + 24 * WORD, tws_sample_def_init(memory, size));
    KEEPS_TO(8 + 12 * WORD, tws_path_sample_def_init(memory, size));
    KEEPS_TO(504 + 2 * WORD, tws_shot_def_init(memory, size));
    KEEPS_TO(248 + 4 * WORD, tws_pattern_def_init(memory, size));
    KEEPS_TO(248 + 2 * WORD, tws_target_def_init(memory, size));
    KEEPS_TO(152, tws_query_def_init(memory, size));
    KEEPS_TO(24, tws_pool_info(pool, memory, size));
    KEEPS_TO(48, tws_entity_info(pool, handle, memory, size));
    KEEPS_TO(36, tws_path_info(corner_path(), memory, size));

    Events events;
    spawn(pool, scalar_line(0, 1));
    OK(tws_pool_step(pool, 1, &events.at, &events.count, 88));
    CHECK(events.count == 2 && ((const TwsEvent *)((const uint64_t *)events.at + 11))->value.scalar == 1);
}

static void the_first_hits_and_finds_are_laid_out_at_their_sizes(void) {
    TwsPool *pool = shots_of(TWS_TYPE_VEC2);
    TwsHandle handles = fire(pool, shot_at(0)) + fire(pool, shot_at(0));
    TwsIndex *index;
    TwsQueryDef query = tws_default_query_def();
    void *memory;
    size_t size, count;
    query.limit = 1;
    OK(tws_index_create(pool, &index));
    KEEPS_TO(104, tws_index_find(index, &query, memory, 1, size, &count));
    OK(tws_index_destroy(index));

    Hits hits;
    TwsTargetDef target = ball(0, 0, 1);
    OK(tws_pool_step_against(pool, 1, &target, 1, NULL, NULL, 0, &hits.at, &hits.count, 136));
    const TwsHit *second = (const void *)((const uint64_t *)hits.at + 17);
    CHECK(hits.count == 2 && hits.at->handle + second->handle == handles);
}

static void a_default_definition_knows_its_size(void) {
    TwsShotDef shot;
    TwsPatternDef pattern;
    TwsTargetDef target;
    TwsQueryDef query;
    OK(tws_shot_def_init(&shot, sizeof shot));
    OK(tws_pattern_def_init(&pattern, sizeof pattern));
    OK(tws_target_def_init(&target, sizeof target));
    OK(tws_query_def_init(&query, sizeof query));
    CHECK(shot.size == sizeof shot && shot.duration == TWS_UNSET);
    CHECK(pattern.size == sizeof pattern && pattern.bursts == TWS_ENDLESS);
    CHECK(target.size == sizeof target && target.mask == TWS_ALL_LAYERS);
    CHECK(query.size == sizeof query && query.mask == TWS_ALL_LAYERS);
}

static void a_newer_host_works_until_it_uses_a_new_field(void) {
    struct {
        TwsTweenDef known;
        uint64_t added[8];
    } defs[2];
    struct NewerEvent {
        TwsEvent known;
        uint64_t added[8];
    };
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    memset(defs, CANARY, sizeof defs);
    for (int i = 0; i < 2; i++) {
        OK(tws_tween_def_init(&defs[i].known, sizeof *defs));
        defs[i].known.to.scalar = 5 + (float)i;
    }
    OK(tws_tween_spawn_batch(pool, &defs->known, 2, NULL));
    defs[1].added[7] = 1;
    REFUSED(tws_tween_spawn_batch(pool, &defs->known, 2, NULL), TWS_STATUS_BAD_SIZE, "uses a field past");

    Events events;
    OK(tws_pool_step(pool, 1, &events.at, &events.count, sizeof(struct NewerEvent)));
    const struct NewerEvent *newer = (const void *)events.at;
    CHECK(events.count == 2 && newer[0].known.value.scalar + newer[1].known.value.scalar == 11);
    CHECK(newer[0].added[0] == 0 && newer[1].added[7] == 0);
}

static void a_definition_that_was_not_initialised_is_refused(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsTweenDef def = {0};
    REFUSED(tws_tween_spawn(pool, &def, NULL), TWS_STATUS_BAD_SIZE, "was it initialised?");
    REFUSED(tws_tween_spawn(pool, (void *)fresh(), NULL), TWS_STATUS_BAD_SIZE, "was it initialised?");
    REFUSED(tws_tween_def_init(&def, SIZE_MAX), TWS_STATUS_BAD_SIZE, "TwsTweenDef");
    REFUSED(tws_follower_def_init(NULL, sizeof(TwsFollowerDef)), TWS_STATUS_NULL_POINTER, "`def`");
    REFUSED(tws_path_def_init(misaligned(&def), sizeof(TwsPathDef)), TWS_STATUS_BAD_POINTER, "`def`");
    REFUSED(tws_curve_def_init((void *)&def, sizeof(TwsCurveDef) + 1), TWS_STATUS_BAD_SIZE, "TwsCurveDef");
    REFUSED(tws_sample_def_init((void *)&def, WORD), TWS_STATUS_BAD_SIZE, "TwsSampleDef");
    REFUSED(tws_path_sample_def_init((void *)&def, WORD), TWS_STATUS_BAD_SIZE, "TwsPathSampleDef");
    REFUSED(tws_shot_def_init((void *)&def, WORD), TWS_STATUS_BAD_SIZE, "TwsShotDef");
    REFUSED(tws_pattern_def_init((void *)&def, WORD), TWS_STATUS_BAD_SIZE, "TwsPatternDef");
    REFUSED(tws_target_def_init((void *)&def, WORD), TWS_STATUS_BAD_SIZE, "TwsTargetDef");
    REFUSED(tws_query_def_init((void *)&def, WORD), TWS_STATUS_BAD_SIZE, "TwsQueryDef");
}

// After a refusal for a bad size, whose message gives the library's own.
static void check_librarys_size(TwsStatus status, size_t expected) {
    size_t size = 0;
    CHECK(status == TWS_STATUS_BAD_SIZE && sscanf(tws_last_error(), "a %*s has %zu", &size) == 1);
    CHECK(size == expected);
}

static size_t gained;

static void the_library_has_the_structs_that_the_test_expects(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsHandle handle = spawn(pool, scalar_line(0, 1));
    void *memory = fresh();
    check_librarys_size(tws_tween_def_init(memory, 0), sizeof(TwsTweenDef) + gained);
    check_librarys_size(tws_follower_def_init(memory, 0), sizeof(TwsFollowerDef) + gained);
    check_librarys_size(tws_path_def_init(memory, 0), sizeof(TwsPathDef) + gained);
    check_librarys_size(tws_curve_def_init(memory, 0), sizeof(TwsCurveDef) + gained);
    check_librarys_size(tws_sample_def_init(memory, 0), sizeof(TwsSampleDef) + gained);
    check_librarys_size(tws_path_sample_def_init(memory, 0), sizeof(TwsPathSampleDef) + gained);
    check_librarys_size(tws_shot_def_init(memory, 0), sizeof(TwsShotDef) + gained);
    check_librarys_size(tws_pattern_def_init(memory, 0), sizeof(TwsPatternDef) + gained);
    check_librarys_size(tws_target_def_init(memory, 0), sizeof(TwsTargetDef) + gained);
    check_librarys_size(tws_query_def_init(memory, 0), sizeof(TwsQueryDef) + gained);
    check_librarys_size(tws_pool_info(pool, memory, 0), sizeof(TwsPoolInfo) + gained);
    check_librarys_size(tws_entity_info(pool, handle, memory, 0), sizeof(TwsEntityInfo) + gained);
    check_librarys_size(tws_path_info(corner_path(), memory, 0), sizeof(TwsPathInfo) + gained);
    check_librarys_size(tws_pool_step(pool, 0, memory, memory, 0), sizeof(TwsEvent) + gained);
    check_librarys_size(tws_pool_step_against(pool, 0, NULL, 0, NULL, NULL, 0, memory, memory, 0),
                        sizeof(TwsHit) + gained);
}

void test_growth(int library_has_grown) {
    gained = library_has_grown ? 24 : 0;
    run(the_first_sizes_are_accepted_and_not_overrun);
    run(the_first_hits_and_finds_are_laid_out_at_their_sizes);
    run(a_default_definition_knows_its_size);
    run(a_newer_host_works_until_it_uses_a_new_field);
    run(a_definition_that_was_not_initialised_is_refused);
    run(the_library_has_the_structs_that_the_test_expects);
}
