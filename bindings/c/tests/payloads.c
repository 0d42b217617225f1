// The host's own data, on its way through each kind of pool.

#include "check.h"

static const TwsPayload CARGO = {.words = {1, 2, 3, 4}};

static int is_cargo(TwsPayload payload) {
    return memcmp(&payload, &CARGO, sizeof payload) == 0;
}

static TwsPayload payload_of(const TwsPool *pool, TwsHandle handle) {
    TwsPayload payload;
    OK(tws_entity_payload(pool, handle, &payload));
    return payload;
}

// It starts at the origin.
static TwsHandle spawn_laden(TwsPool *pool, uint32_t kind, TwsType type) {
    TwsShotDef shot = shot_at(1);
    TwsTweenDef tween = line_from_origin(1, 0);
    TwsFollowerDef follower = walker(type == TWS_TYPE_VEC2 ? corner_path() : path_along_z(), 1);
    shot.payload = tween.payload = follower.payload = CARGO;
    return kind == TWS_POOL_SHOTS ? fire(pool, shot) : kind ? follow(pool, follower) : spawn(pool, tween);
}

static void check_each_way_out(uint32_t kind, TwsType type) {
    TwsPool *pool = pool_of(type, kind | TWS_POOL_PAYLOADS);
    TwsPoolInfo info;
    OK(tws_pool_info(pool, &info, sizeof info));
    CHECK(info.flags == (kind | TWS_POOL_PAYLOADS) && info.value_type == type);
    TwsHandle handle = spawn_laden(pool, kind, type);
    CHECK(is_cargo(payload_of(pool, handle)));

    struct {
        float age;
        TwsPayload payload;
    } row;
    TwsSampleDef sample = tws_default_sample_def();
    sample.at = 0.5;
    sample.ages = tws_buffer(&row.age, sizeof row, 1);
    sample.payloads = tws_buffer(&row.payload, sizeof row, 1);
    OK(tws_pool_sample(pool, &sample, NULL));
    CHECK(row.age == 0.5f && is_cargo(row.payload));

    TwsIndex *index;
    TwsFound found;
    TwsQueryDef query = tws_default_query_def();
    size_t count;
    OK(tws_index_create(pool, &index));
    OK(tws_index_find(index, &query, &found, 1, sizeof found, &count));
    CHECK(count == 1 && is_cargo(found.payload));
    OK(tws_index_destroy(index));

    TwsSnapshot *snapshot;
    TwsTargetDef target = ball(0, 0, 1);
    OK(tws_snapshot_create(pool, &snapshot));
    Hits hits = sweep(pool, &target, 1);
    CHECK(hits.count == 1 && is_cargo(hits.at->payload));
    OK(tws_pool_restore(pool, snapshot));
    OK(tws_entity_stop(pool, handle, NULL));
    CHECK(is_cargo(step(pool, 0).at->payload));
    TwsPool *plain = pool_of(type, kind);
    REFUSED(tws_pool_restore(plain, snapshot), TWS_STATUS_INCOMPATIBLE, "with payloads");
    OK(tws_snapshot_destroy(snapshot));
}

static void a_payload_comes_back_from_every_kind_of_pool(void) {
    const uint32_t kinds[] = {0, TWS_POOL_FOLLOWERS, TWS_POOL_SHOTS};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        check_each_way_out(kinds[i], TWS_TYPE_VEC2);
        check_each_way_out(kinds[i], TWS_TYPE_VEC3);
    }
}

static void a_payload_is_kept_until_it_is_changed(void) {
    TwsPool *pool = pool_of(TWS_TYPE_VEC2, TWS_POOL_SHOTS | TWS_POOL_PAYLOADS);
    TwsShotDef defs[] = {shot_at(1), shot_at(1)};
    TwsHandle handles[2];
    defs[1].payload.floats[3] = 0.5f;
    OK(tws_shot_spawn_batch(pool, defs, 2, handles));
    CHECK(payload_of(pool, handles[1]).floats[3] == 0.5f);
    OK(tws_entity_set_payload(pool, handles[0], &CARGO));
    OK(tws_shot_set_motion(pool, handles[0], &defs[0]));
    CHECK(is_cargo(payload_of(pool, handles[0])));
    REFUSED(tws_shot_set_motion(pool, handles[0], &defs[1]), TWS_STATUS_INCOMPATIBLE,
            "tws_entity_set_payload");
    REFUSED(tws_entity_set_payload(pool, 5, &CARGO), TWS_STATUS_STALE_HANDLE, "0x5");
    REFUSED(tws_entity_payload(pool, handles[0], NULL), TWS_STATUS_NULL_POINTER, "`payload`");
}

static void a_pool_without_payloads_refuses_one(void) {
    TwsPool *pool = NULL;
    REFUSED(tws_pool_create(TWS_TYPE_QUAT, TWS_POOL_PAYLOADS, &pool), TWS_STATUS_INCOMPATIBLE,
            "TWS_TYPE_VEC2");
    REFUSED(tws_pool_create(TWS_TYPE_VEC2, TWS_POOL_SHOTS | TWS_POOL_FOLLOWERS, &pool),
            TWS_STATUS_INCOMPATIBLE, "not both");
    REFUSED(tws_pool_create(TWS_TYPE_VEC2, TWS_POOL_CLOCK_PAUSED, &pool), TWS_STATUS_BAD_ENUM, "0x2");

    pool = shots_of(TWS_TYPE_VEC2);
    TwsShotDef def = shot_at(1);
    TwsHandle handle = fire(pool, def);
    TwsPatternDef pattern = tws_default_pattern_def();
    TwsSampleDef sample = tws_default_sample_def();
    def.payload = CARGO;
    pattern.shot = &def;
    sample.payloads = tws_buffer(&def.payload, sizeof(TwsPayload), 1);
    REFUSED(tws_shot_spawn(pool, &def, NULL), TWS_STATUS_INCOMPATIBLE, "TWS_POOL_PAYLOADS");
    REFUSED(tws_pool_emit(pool, &pattern, NULL), TWS_STATUS_INCOMPATIBLE, "TWS_POOL_PAYLOADS");
    REFUSED(tws_entity_set_payload(pool, handle, &CARGO), TWS_STATUS_INCOMPATIBLE, "TWS_POOL_PAYLOADS");
    REFUSED(tws_pool_sample(pool, &sample, NULL), TWS_STATUS_INCOMPATIBLE, "TWS_POOL_PAYLOADS");
    CHECK(payload_of(pool, handle).words[0] == 0);
}

void test_payloads(void) {
    run(a_payload_comes_back_from_every_kind_of_pool);
    run(a_payload_is_kept_until_it_is_changed);
    run(a_pool_without_payloads_refuses_one);
}
