// Making and reading paths.

#include "check.h"

static TwsPathDef outline(TwsPathShape shape, const float *points, size_t count) {
    TwsPathDef def;
    OK(tws_path_def_init(&def, sizeof def));
    def.shape = shape;
    def.points = points;
    def.point_count = count;
    return def;
}

static TwsPathInfo bake(TwsPathDef def) {
    TwsPath *path;
    TwsPathInfo info;
    OK(tws_path_create(&def, &path));
    OK(tws_path_info(path, &info, sizeof info));
    OK(tws_path_destroy(path));
    return info;
}

static const float ROOF[] = {0, 0, 3, 4, 6, 0};

static void each_shape_has_its_own_extent(void) {
    TwsPathDef def = outline(TWS_PATH_SHAPE_POLYLINE, ROOF, 3);
    TwsPathInfo info = bake(def);
    CHECK(info.length == 10 && info.flags == 0 && info.value_type == TWS_TYPE_VEC2);
    CHECK(info.low.x == 0 && info.high.x == 6 && info.high.z == 0);
    def.flags = TWS_PATH_CLOSED;
    info = bake(def);
    CHECK(info.length == 16 && info.flags == TWS_PATH_CLOSED);
    // This compiles under -Wconversion only if the constant is unsigned.
    def.flags &= ~TWS_PATH_CLOSED;
    CHECK(bake(def).length == 10);

    info = bake(outline(TWS_PATH_SHAPE_CATMULL_ROM, ROOF, 3));
    CHECK(info.length > 10.01f);
    NEAR(info.high.y, 4);
    NEAR(bake(outline(TWS_PATH_SHAPE_BEZIER, ROOF, 3)).high.y, 2);

    def = outline(TWS_PATH_SHAPE_POLYLINE, ROOF, 2);
    def.value_type = TWS_TYPE_VEC3;
    info = bake(def);
    NEAR(info.length, sqrt(16 + 36 + 9));
    CHECK(info.value_type == TWS_TYPE_VEC3 && info.high.z == 3);

    def = outline(TWS_PATH_SHAPE_SVG, NULL, 0);
    def.svg = "M 0 0 h 3 v 4 z";
    info = bake(def);
    CHECK(info.length == 12 && info.flags == TWS_PATH_CLOSED);
}

static void pieces_take_their_points_by_degree(void) {
    float points[] = {0, 0, 1, 0, 2, 4, 3, 0, 4, -4, 5, -4, 6, 0};
    TwsPathDef def = outline(TWS_PATH_SHAPE_PIECES, points, 7);
    def.degrees = (uint32_t[]){1, 2, 3};
    def.degree_count = 3;
    TwsPathInfo info = bake(def);
    NEAR(info.high.y, 2);
    NEAR(info.low.y, -3);

    TwsPath *path;
    def.degree_count = 2;
    REFUSED(tws_path_create(&def, &path), TWS_STATUS_INCOMPATIBLE, "needs 4 points, but has 7");
    def.degrees = (uint32_t[]){1, UINT32_MAX};
    REFUSED(tws_path_create(&def, &path), TWS_STATUS_OUT_OF_RANGE, "degree 1");
    def = outline(TWS_PATH_SHAPE_PIECES, NULL, 0);
    REFUSED(tws_path_create(&def, &path), TWS_STATUS_INCOMPATIBLE, "has 0");
}

static void a_path_is_read_by_distance(void) {
    struct {
        TwsVec2 position, direction;
        float angle;
    } posts[3];
    float distances[] = {NAN, 150, 1e30f}, along;
    TwsPathSampleDef def = tws_default_path_sample_def();
    def.positions = tws_buffer(&posts->position, sizeof *posts, 3);
    def.directions = tws_buffer(&posts->direction, sizeof *posts, 3);
    def.angles = tws_buffer(&posts->angle, sizeof *posts, 3);
    OK(tws_path_sample(corner_path(), distances, 3, &def));
    CHECK(posts[0].position.x == 0 && posts[0].direction.x == 1 && posts[2].position.y == 100);
    NEAR(posts[1].position.y, 50);
    NEAR(posts[1].angle, PI / 2);

    TwsQuat rotation;
    OK(tws_path_sample_def_init(&def, sizeof def));
    def.rotations = tws_buffer(&rotation, sizeof rotation, 1);
    OK(tws_path_sample(path_along_z(), distances, 1, &def));
    NEAR(rotation.y * rotation.w, -0.5);

    TwsValue point = {.vec2 = {120, 40}};
    OK(tws_path_closest(corner_path(), &point, &along, &point));
    NEAR(along, 140);
    NEAR(point.vec2.x, 100);
    OK(tws_path_closest(path_along_z(), &(TwsValue){.vec3 = {5, 5, 7}}, &along, NULL));
    NEAR(along, 7);
}

static void bad_readings_are_refused(void) {
    TwsPath *path = corner_path();
    float numbers[] = {1, 2, 3};
    TwsPathSampleDef def = tws_default_path_sample_def();
    def.angles = tws_buffer(numbers + 1, sizeof(float), 2);
    REFUSED(tws_path_sample(path, numbers, 2, &def), TWS_STATUS_OVERLAP, "`distances` and `angles`");
    REFUSED(tws_path_sample(path, ROOF, 3, &def), TWS_STATUS_SHORT_BUFFER, "`angles`");
    REFUSED(tws_path_sample(path, ROOF, SIZE_MAX / 2, &def), TWS_STATUS_OUT_OF_RANGE, "`distances`");
    REFUSED(tws_path_sample(path_along_z(), ROOF, 1, &def), TWS_STATUS_INCOMPATIBLE, "`angles`");
    def.positions = tws_buffer(numbers, sizeof(TwsVec2), 1);
    REFUSED(tws_path_sample(path, ROOF, 1, &def), TWS_STATUS_OVERLAP, "`positions` and `angles`");
    def.rotations = def.angles;
    REFUSED(tws_path_sample(path, ROOF, 1, &def), TWS_STATUS_INCOMPATIBLE, "`rotations` needs a vec3 path");
    def.flags = 1;
    REFUSED(tws_path_sample(path, ROOF, 1, &def), TWS_STATUS_BAD_ENUM, "`flags`");
    REFUSED(tws_path_closest(path, VEC2(NAN, 0), numbers, NULL), TWS_STATUS_OUT_OF_RANGE, "NaN");
    REFUSED(tws_path_info(path, NULL, sizeof(TwsPathInfo)), TWS_STATUS_NULL_POINTER, "`info`");
    REFUSED(tws_path_destroy(misaligned(path)), TWS_STATUS_BAD_POINTER, "`path`");
    CHECK(numbers[0] == 1 && numbers[1] == 2 && numbers[2] == 3);
}

static void corners_are_rounded_and_frames_kept_upright(void) {
    TwsPathDef def = outline(TWS_PATH_SHAPE_POLYLINE, (float[]){0, 0, 0, 100, 0, 0, 100, 100, 0}, 3);
    def.value_type = TWS_TYPE_VEC3;
    def.corner_radius = 20;
    def.up = (TwsVec3){0, 0, 1};
    TwsPath *path;
    TwsPathInfo info;
    TwsQuat rotation;
    TwsPathSampleDef sample = tws_default_path_sample_def();
    sample.rotations = tws_buffer(&rotation, sizeof rotation, 1);
    OK(tws_path_create(&def, &path));
    OK(tws_path_info(path, &info, sizeof info));
    OK(tws_path_sample(path, &(float){0}, 1, &sample));
    OK(tws_path_destroy(path));
    NEAR(info.length, 160 + 10 * PI);
    NEAR(rotation.x * rotation.w, 0.5);
}

// Bakes `good` with one field changed.
#define SPOILED(change, status, text)                                                                        \
    (def = good, def.change, REFUSED(tws_path_create(&def, &path), status, text))

static void bad_paths_are_refused(void) {
    TwsPathDef good = outline(TWS_PATH_SHAPE_BEZIER, ROOF, 3), def;
    TwsPath *path = NULL;
    good.marks = (float[]){1, 99};
    SPOILED(points = NULL, TWS_STATUS_NULL_POINTER, "`points`");
    SPOILED(point_count = 1, TWS_STATUS_OUT_OF_RANGE, "points");
    SPOILED(point_count = SIZE_MAX / 8 + 2, TWS_STATUS_OUT_OF_RANGE, "the most is 400000");
    SPOILED(shape = 5, TWS_STATUS_BAD_ENUM, "`shape`");
    SPOILED(flags = 2, TWS_STATUS_BAD_ENUM, "`flags`");
    SPOILED(value_type = TWS_TYPE_QUAT, TWS_STATUS_INCOMPATIBLE, "TWS_TYPE_VEC2");
    SPOILED(tolerance = -1, TWS_STATUS_OUT_OF_RANGE, "tolerance");
    SPOILED(corner_radius = -1, TWS_STATUS_OUT_OF_RANGE, "radius");
    SPOILED(up.y = 1, TWS_STATUS_INCOMPATIBLE, "`up` needs TWS_TYPE_VEC3");
    SPOILED(mark_count = 2, TWS_STATUS_OUT_OF_RANGE, "the mark's distance is 99");
    SPOILED(degree_count = 1, TWS_STATUS_INCOMPATIBLE, "TWS_PATH_SHAPE_PIECES");
    SPOILED(svg = "", TWS_STATUS_INCOMPATIBLE, "TWS_PATH_SHAPE_SVG");
    SPOILED(shape = TWS_PATH_SHAPE_SVG, TWS_STATUS_INCOMPATIBLE, "`points`");
    good = outline(TWS_PATH_SHAPE_SVG, NULL, 0);
    SPOILED(svg = NULL, TWS_STATUS_NULL_POINTER, "`svg`");
    SPOILED(svg = "M 0 0 L ?", TWS_STATUS_BAD_TEXT, "character");
    SPOILED(value_type = TWS_TYPE_VEC3, TWS_STATUS_INCOMPATIBLE, "an SVG path");
    CHECK(path == NULL);
}

void test_paths(void) {
    run(each_shape_has_its_own_extent);
    run(pieces_take_their_points_by_degree);
    run(a_path_is_read_by_distance);
    run(corners_are_rounded_and_frames_kept_upright);
    run(bad_readings_are_refused);
    run(bad_paths_are_refused);
}
