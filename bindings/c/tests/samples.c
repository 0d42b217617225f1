// Output into the host's memory.

#include "check.h"

// Row `tag` goes from the origin to (0, 2 * tag + 2), and is half-way.
static TwsPool *rising(size_t rows, TwsHandle *handles) {
    TwsPool *pool = tweens_of(TWS_TYPE_VEC2);
    TwsTweenDef def = tws_default_tween_def();
    for (def.tag = 0; def.tag < rows; def.tag++) {
        def.to.vec2.y = 2 * (float)def.tag + 2;
        OK(tws_tween_spawn(pool, &def, handles ? &handles[def.tag] : NULL));
    }
    step(pool, 0.5);
    return pool;
}

static void fields_of_two_arrays_and_a_plain_array_are_filled_together(void) {
    enum { ROWS = 300 };
    typedef struct {
        float angle, mine;
        TwsVec2 position;
    } Sprite;
    typedef struct {
        uint64_t tag;
        TwsHandle handle;
        float fraction, never_written;
    } Record;
    // From the heap and uninitialised, so that valgrind sees a stray or a missing write.
    Sprite *sprites = malloc((ROWS + 1) * sizeof *sprites);
    Record *records = malloc(ROWS * sizeof *records);
    TwsVec2 *directions = malloc(ROWS * sizeof *directions);
    TwsHandle handles[ROWS];
    size_t rows;
    for (size_t i = 0; i < ROWS; i++)
        sprites[i].mine = 9;
    sprites[ROWS].angle = 9;

    TwsSampleDef def;
    OK(tws_sample_def_init(&def, sizeof def));
    def.at = 0.25;
    def.values = tws_buffer(&sprites->position, sizeof *sprites, ROWS + 1);
    def.angles = tws_buffer(&sprites->angle, sizeof *sprites, ROWS + 1);
    def.tags = tws_buffer(&records->tag, sizeof *records, ROWS);
    def.handles = tws_buffer(&records->handle, sizeof *records, ROWS);
    def.fractions = tws_buffer(&records->fraction, sizeof *records, ROWS);
    def.directions = tws_buffer(directions, sizeof *directions, ROWS);
    OK(tws_pool_sample(rising(ROWS, handles), &def, &rows));

    uint64_t sum = 0;
    for (size_t i = 0; i < ROWS; i++) {
        uint64_t tag = records[i].tag;
        sum += tag;
        CHECK(sprites[i].position.y == 1.5f * (float)(tag + 1) && sprites[i].mine == 9);
        CHECK(records[i].handle == handles[tag] && records[i].fraction == 0.75f);
        NEAR(directions[i].y, 1);
        NEAR(sprites[i].angle, PI / 2);
    }
    CHECK(rows == ROWS && sum == ROWS * (ROWS - 1) / 2 && sprites[ROWS].angle == 9);
    free(sprites);
    free(records);
    free(directions);
}

// Two outputs of 8 and 4 bytes, at every small offset and stride, against a map of the bytes.
static void buffers_never_share_a_byte_and_need_no_alignment(void) {
    TwsPool *pool = rising(2, NULL);
    int accepted = 0;
    for (size_t stride = 11; stride <= 13; stride++) {
        for (size_t offset = 0; offset <= 44; offset++) {
            unsigned char memory[64], expected[64], writes[64] = {0};
            memset(memory, 0xAB, sizeof memory);
            memset(expected, 0xAB, sizeof expected);
            for (size_t row = 0; row < 2; row++) {
                memcpy(expected + 20 + row * stride, &(uint64_t){row}, 8);
                memcpy(expected + offset + row * stride, &(float){0.5f}, 4);
                for (size_t byte = 0; byte < 12; byte++)
                    writes[row * stride + (byte < 8 ? 20 + byte : offset + byte - 8)]++;
            }
            TwsSampleDef def = tws_default_sample_def();
            def.tags = tws_buffer(memory + 20, stride, 2);
            def.fractions = tws_buffer(memory + offset, stride, 2);
            TwsStatus status = tws_pool_sample(pool, &def, NULL);
            int clash = memchr(writes, 2, sizeof writes) != NULL;
            CHECK(status == (clash ? TWS_STATUS_OVERLAP : TWS_STATUS_OK));
            if (clash)
                memset(expected, 0xAB, sizeof expected);
            CHECK(memcmp(memory, expected, sizeof memory) == 0);
            accepted += !clash;
        }
    }
    CHECK(accepted > 10 && accepted < 100);
}

static void every_kind_of_pool_has_its_outputs(void) {
    float out[16], direction[4];
    TwsType types[] = {TWS_TYPE_SCALAR, TWS_TYPE_VEC2, TWS_TYPE_VEC3, TWS_TYPE_VEC4, TWS_TYPE_QUAT};
    for (size_t i = 0; i < COUNT(types); i++) {
        size_t last = i < 4 ? i : 3, size = (last + 1) * sizeof(float);
        TwsPool *pool = tweens_of(types[i]);
        TwsTweenDef tween = tws_default_tween_def();
        tween.from.floats[last] = 1;
        tween.to.floats[last] = -1;
        spawn(pool, tween);
        TwsSampleDef def = tws_default_sample_def();
        def.values = tws_buffer(out, size - 1, 1);
        REFUSED(tws_pool_sample(pool, &def, NULL), TWS_STATUS_SHORT_BUFFER, "`values` has a stride");
        def.values.stride = size;
        if (i < 4)
            def.directions = tws_buffer(direction, size, 1);
        out[last] = 0;
        OK(tws_pool_sample(pool, &def, NULL));
        CHECK(out[last] == 1 && direction[last] == -1);
    }

    TwsPool *pool = tweens_of(TWS_TYPE_TRANSFORM);
    TwsTweenDef door = tws_default_tween_def();
    door.from.transform = door.to.transform = (TwsTransform){{7, 8, 9}, {0, 0, 0, 1}, {2, 3, 4}};
    spawn(pool, door);
    TwsSampleDef def = tws_default_sample_def();
    def.matrices = tws_buffer(out, sizeof out, 1);
    OK(tws_pool_sample(pool, &def, NULL));
    CHECK(out[0] == 2 && out[5] == 3 && out[10] == 4 && out[12] == 7 && out[15] == 1);
    def.directions = tws_buffer(direction, 40, 1);
    REFUSED(tws_pool_sample(pool, &def, NULL), TWS_STATUS_INCOMPATIBLE, "`directions`");

    pool = followers_of(TWS_TYPE_VEC3);
    follow(pool, walker(path_along_z(), 1));
    def = tws_default_sample_def();
    def.rotations = tws_buffer(out, sizeof(TwsQuat), 1);
    OK(tws_pool_sample(pool, &def, NULL));
    NEAR(out[1] * out[3], -0.5);
}

// Samples with `good` and one field changed.
#define SPOILED(change, status, text)                                                                        \
    (def = good, def.change, REFUSED(tws_pool_sample(pool, &def, NULL), status, text))

static void a_refused_sample_writes_nothing(void) {
    TwsPool *pool = rising(2, NULL);
    uint64_t memory[16] = {0}, zeros[16] = {0};
    TwsSampleDef good = tws_default_sample_def(), def;
    good.values = tws_buffer(memory, 16, 2);
    good.handles = tws_buffer(memory + 1, 16, 2);
    SPOILED(at = NAN, TWS_STATUS_OUT_OF_RANGE, "NaN");
    SPOILED(flags = 1, TWS_STATUS_BAD_ENUM, "`flags`");
    SPOILED(values.data = NULL, TWS_STATUS_NULL_POINTER, "`values.data`");
    SPOILED(values.capacity = 1, TWS_STATUS_SHORT_BUFFER, "room for 1 rows, but 2");
    SPOILED(values.capacity = SIZE_MAX, TWS_STATUS_OUT_OF_RANGE, "`values`");
    SPOILED(values.stride = SIZE_MAX, TWS_STATUS_OUT_OF_RANGE, "`values`");
    SPOILED(values.stride = 8, TWS_STATUS_OVERLAP, "`values` and `handles`");
    SPOILED(tags = good.values, TWS_STATUS_OVERLAP, "`tags`");
    SPOILED(tags.data = memory + 8, TWS_STATUS_SHORT_BUFFER, "`tags`");
    SPOILED(rotations = good.values, TWS_STATUS_INCOMPATIBLE, "`rotations`");
    SPOILED(matrices = good.values, TWS_STATUS_INCOMPATIBLE, "`matrices` needs transforms");
    CHECK(memcmp(memory, zeros, sizeof memory) == 0);

    size_t rows = 1;
    good.values = tws_buffer(NULL, sizeof(TwsVec2), 0);
    OK(tws_pool_sample(tweens_of(TWS_TYPE_VEC2), &good, &rows));
    CHECK(rows == 0);
}

static void a_large_pool_fills_interleaved_fields(void) {
    enum { ROWS = 140000 };
    struct {
        TwsVec2 position;
        uint64_t tag;
        TwsHandle handle;
    } *rows = malloc(ROWS * sizeof *rows);
    TwsHandle *handles = malloc(ROWS * sizeof *handles);
    TwsSampleDef def = tws_default_sample_def();
    def.values = tws_buffer(&rows->position, sizeof *rows, ROWS);
    def.tags = tws_buffer(&rows->tag, sizeof *rows, ROWS);
    def.handles = tws_buffer(&rows->handle, sizeof *rows, ROWS);
    OK(tws_pool_sample(rising(ROWS, handles), &def, NULL));
    for (size_t i = 0; i < ROWS; i++)
        CHECK(rows[i].position.y == (float)(rows[i].tag + 1) && rows[i].handle == handles[rows[i].tag]);
    free(handles);
    free(rows);
}

void test_large_samples(void) {
    run(a_large_pool_fills_interleaved_fields);
}

void test_samples(void) {
    run(fields_of_two_arrays_and_a_plain_array_are_filled_together);
    run(buffers_never_share_a_byte_and_need_no_alignment);
    run(every_kind_of_pool_has_its_outputs);
    run(a_refused_sample_writes_nothing);
}
