// Eases, curves and colours.

#include "check.h"

// Destroys the ease.
static float way_at(TwsEase *ease, float t) {
    float way;
    OK(tws_ease_sample(ease, t, &way));
    OK(tws_ease_destroy(ease));
    return way;
}

static double hop(double t, void *height) {
    return *(double *)height * 4 * t * (1 - t);
}

static void eases_follow_their_formulas(void) {
    TwsEase *ease;
    OK(tws_ease_create_parsed("easeInCubic", &ease));
    NEAR(way_at(ease, 0.5f), 0.125);
    OK(tws_ease_create_parsed("smoothstep", &ease));
    NEAR(way_at(ease, 0.25f), 3 / 16.0 - 2 / 64.0);
    OK(tws_ease_create_parsed("smootherstep", &ease));
    NEAR(way_at(ease, 0.25f), 6 / 1024.0 - 15 / 256.0 + 10 / 64.0);
    OK(tws_ease_create_back(TWS_EASE_MODE_IN, 3, &ease));
    NEAR(way_at(ease, 0.5f), 4 * 0.125 - 3 * 0.25);
    OK(tws_ease_create_elastic(TWS_EASE_MODE_IN, 0.2f, &ease));
    NEAR(way_at(ease, 0.9f), -0.5);
    // With x at thirds the curve's parameter is the time.
    OK(tws_ease_create_cubic_bezier(1 / 3.0f, 0, 2 / 3.0f, 1, &ease));
    NEAR(way_at(ease, 0.25f), 3 * 0.0625 - 2 * 0.015625);
    OK(tws_ease_create_curve(ramp_curve(), &ease));
    NEAR(way_at(ease, 0.5f), 0.25);
    OK(tws_ease_create_from_function(hop, &(double){2}, 1e-5, &ease));
    NEAR(way_at(ease, 0.25f), 1.5);
    OK(tws_ease_create_parsed("quad-in", &ease));
    NEAR(way_at(ease, NAN), 0);
}

static void every_mode_and_jump_is_the_one_named(void) {
    TwsEaseMode modes[] = {TWS_EASE_MODE_IN, TWS_EASE_MODE_OUT, TWS_EASE_MODE_IN_OUT, TWS_EASE_MODE_OUT_IN};
    TwsJump jumps[] = {TWS_JUMP_END, TWS_JUMP_START, TWS_JUMP_NONE, TWS_JUMP_BOTH};
    double squares[] = {0.0625, 0.4375, 0.125, 0.375}, stairs[] = {0.25, 0.5, 1 / 3.0, 0.4};
    for (int i = 0; i < 4; i++) {
        TwsEase *ease;
        OK(tws_ease_create_power(modes[i], 2, &ease));
        NEAR(way_at(ease, 0.25f), squares[i]);
        OK(tws_ease_create_steps(4, jumps[i], &ease));
        NEAR(way_at(ease, 0.3f), stairs[i]);
    }
}

static void springs_follow_the_critically_damped_solution(void) {
    TwsEase *springs[2];
    double seconds;
    OK(tws_ease_create_spring(2 * (double)PI / 10, 0, &springs[0]));
    OK(tws_ease_create_damped_spring(100, 20, &springs[1]));
    for (int i = 0; i < 2; i++) {
        OK(tws_ease_duration(springs[i], &seconds));
        NEAR(way_at(springs[i], (float)(0.1 / seconds)), 1 - 2 * exp(-1));
    }
    OK(tws_ease_duration(ease_named("linear"), &seconds));
    CHECK(seconds == 1);
}

static void bad_eases_are_refused(void) {
    TwsEase *ease = NULL;
    REFUSED(tws_ease_create_parsed("wobbly", &ease), TWS_STATUS_BAD_TEXT, "wobbly");
    REFUSED(tws_ease_create_parsed("qu\xff", &ease), TWS_STATUS_BAD_TEXT, "not UTF-8 after 2");
    REFUSED(tws_ease_create_parsed(NULL, &ease), TWS_STATUS_NULL_POINTER, "`text`");
    REFUSED(tws_ease_create_parsed("linear", NULL), TWS_STATUS_NULL_POINTER, "`ease`");
    REFUSED(tws_ease_create_back(4, 1, &ease), TWS_STATUS_BAD_ENUM, "`mode` is 4");
    REFUSED(tws_ease_create_elastic(0, 0, &ease), TWS_STATUS_OUT_OF_RANGE, "period");
    REFUSED(tws_ease_create_power(0, NAN, &ease), TWS_STATUS_OUT_OF_RANGE, "exponent");
    REFUSED(tws_ease_create_cubic_bezier(0, 0, 2, 1, &ease), TWS_STATUS_OUT_OF_RANGE, "x2");
    REFUSED(tws_ease_create_steps(3, UINT32_MAX, &ease), TWS_STATUS_BAD_ENUM, "TwsJump");
    REFUSED(tws_ease_create_spring(1, 1, &ease), TWS_STATUS_OUT_OF_RANGE, "bounce");
    REFUSED(tws_ease_create_damped_spring(100, 0, &ease), TWS_STATUS_OUT_OF_RANGE, "damping");
    REFUSED(tws_ease_create_curve(NULL, &ease), TWS_STATUS_NULL_POINTER, "`curve`");
    REFUSED(tws_ease_create_from_function(NULL, NULL, 1e-5, &ease), TWS_STATUS_NULL_POINTER, "`function`");
    REFUSED(tws_ease_create_from_function(hop, &(double){NAN}, 1e-5, &ease), TWS_STATUS_OUT_OF_RANGE, "NaN");
    REFUSED(tws_ease_sample(NULL, 0, &(float){0}), TWS_STATUS_NULL_POINTER, "`ease`");
    REFUSED(tws_ease_duration(ease_named("linear"), NULL), TWS_STATUS_NULL_POINTER, "`seconds`");
    REFUSED(tws_ease_destroy((void *)ramp_curve()), TWS_STATUS_BAD_POINTER, "not a TwsEase");
    CHECK(ease == NULL);
    OK(tws_ease_destroy(NULL));
}

static TwsCurveDef through(const TwsKeyframe *keys, size_t count) {
    TwsCurveDef def;
    OK(tws_curve_def_init(&def, sizeof def));
    def.keys = keys;
    def.key_count = count;
    return def;
}

static float curve_at(TwsCurveDef def, double time) {
    TwsCurve *curve;
    float value;
    OK(tws_curve_create(&def, &curve));
    OK(tws_curve_sample(curve, time, &value));
    OK(tws_curve_destroy(curve));
    return value;
}

static void curves_follow_their_segments_and_tangents(void) {
    TwsKeyframe keys[] = {{.time = 0, .value = 0}, {.time = 1, .value = 8}};
    TwsCurveDef def = through(keys, 2);
    NEAR(curve_at(def, 0.25), 8 * 0.15625);
    keys[0].flags = keys[1].flags = TWS_KEYFRAME_TANGENTS;
    keys[0].leaving = 16;
    keys[1].arriving = 8;
    NEAR(curve_at(def, 0.5), 4 + (16 - 8) / 8.0);
    keys[0].segment = TWS_SEGMENT_CONSTANT;
    NEAR(curve_at(def, 0.75), 0);

    float slope;
    OK(tws_curve_slope(ramp_curve(), 2, &slope));
    NEAR(slope, 0.25);
}

static void curves_go_on_outside_their_keys(void) {
    TwsKeyframe keys[] = {
        {.segment = TWS_SEGMENT_LINEAR}, {1, 8, TWS_SEGMENT_LINEAR, 0, 0, 0, 0}, {.time = 2, .value = 4}};
    TwsExtrapolation modes[] = {TWS_EXTRAPOLATION_CLAMP, TWS_EXTRAPOLATION_LINEAR, TWS_EXTRAPOLATION_CYCLE,
                                TWS_EXTRAPOLATION_CYCLE_WITH_OFFSET, TWS_EXTRAPOLATION_OSCILLATE};
    float after[] = {4, 3, 2, 6, 5};
    TwsCurveDef def = through(keys, 3);
    def.before = TWS_EXTRAPOLATION_LINEAR;
    for (size_t i = 0; i < COUNT(modes); i++) {
        def.after = modes[i];
        NEAR(curve_at(def, 2.25), after[i]);
        NEAR(curve_at(def, -1), -8);
    }

    TwsCurve *curve;
    TwsEase *ease;
    double seconds;
    def.span_end = 5;
    OK(tws_curve_create(&def, &curve));
    OK(tws_ease_create_curve(curve, &ease));
    OK(tws_curve_destroy(curve));
    OK(tws_ease_duration(ease, &seconds));
    CHECK(seconds == 5);
    NEAR(way_at(ease, 0.2f), 8);
    def.span_start = 0.5;
    NEAR(curve_at(def, NAN), 4);
}

static float slope_of(TwsCurveDef def, double time) {
    TwsCurve *curve;
    float slope;
    OK(tws_curve_create(&def, &curve));
    OK(tws_curve_slope(curve, time, &slope));
    OK(tws_curve_destroy(curve));
    return slope;
}

static void tangents_wrap_and_have_weights(void) {
    TwsKeyframe sway[] = {{.time = 0}, {.time = 1, .value = 10}, {.time = 3, .value = -10}, {.time = 4}};
    TwsCurveDef def = through(sway, 4);
    NEAR(slope_of(def, 0), 0);
    def.flags = TWS_CURVE_WRAP_TANGENTS;
    NEAR(slope_of(def, 0), 10);

    // With flat handles that each cover a share w of the time, the middle is 1 / (1 - w) times as steep
    // as the chord.
    TwsKeyframe rise[] = {{.time = 0}, {.time = 2, .value = 2}};
    def = through(rise, 2);
    def.weights = (float[]){TWS_UNSET, 0.5f, 0.5f, TWS_UNSET};
    def.weight_count = 4;
    CHECK(fabsf(slope_of(def, 1) - 2) < 0.01f);
    def.flags = TWS_CURVE_HANDLE_LENGTHS;
    CHECK(fabsf(slope_of(def, 1) - 4.0f / 3) < 0.01f);

    TwsCurve *curve;
    def.weight_count = 2;
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_INCOMPATIBLE, "two for each key");
    def.weight_count = 0;
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_INCOMPATIBLE, "needs `weights`");
}

static void bad_curves_are_refused(void) {
    TwsKeyframe keys[] = {{.time = 1}, {.time = 0}};
    TwsCurveDef def = through(keys, 2);
    TwsCurve *curve = NULL;
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_OUT_OF_RANGE, "key 1");
    keys[1].segment = 3;
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_BAD_ENUM, "key 1: `segment`");
    keys[0].arriving = 1;
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_INCOMPATIBLE, "key 0: a tangent needs");
    keys[0] = (TwsKeyframe){.leaving = 1};
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_INCOMPATIBLE, "TWS_KEYFRAME_TANGENTS");
    keys[0].reserved = 1;
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_BAD_SIZE, "key 0: `reserved`");
    def = through(keys, SIZE_MAX);
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_OUT_OF_RANGE, "`keys` has a count");
    def = through(NULL, 0);
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_OUT_OF_RANGE, "number of keys");
    def = through(misaligned(keys), 1);
    REFUSED(tws_curve_create(&def, &curve), TWS_STATUS_BAD_POINTER, "`keys`");
    REFUSED(tws_curve_sample(ramp_curve(), 0, NULL), TWS_STATUS_NULL_POINTER, "`value`");
    REFUSED(tws_curve_slope(NULL, 0, &(float){0}), TWS_STATUS_NULL_POINTER, "`curve`");
    REFUSED(tws_curve_destroy((void *)corner_path()), TWS_STATUS_BAD_POINTER, "not a TwsCurve");
    CHECK(curve == NULL);
}

static void colours_convert_in_place(void) {
    TwsVec4 colors[] = {{0.5f, 0.5f, 0.5f, 0.3f}, {1, 0, 0, 1}};
    OK(tws_color_convert_batch(colors, 2, TWS_COLOR_SPACE_SRGB, TWS_COLOR_SPACE_LINEAR));
    NEAR(colors[0].y, pow(0.555 / 1.055, 2.4));
    OK(tws_color_convert_batch(colors, 2, TWS_COLOR_SPACE_LINEAR, TWS_COLOR_SPACE_OKLAB));
    NEAR(colors[1].x, 0.62796);
    CHECK(colors[0].w == 0.3f);
    for (TwsColorSpace space = TWS_COLOR_SPACE_SRGB; space <= TWS_COLOR_SPACE_OKLAB; space++) {
        TwsVec4 color = {0.8f, 0, 0, 0.5f};
        OK(tws_color_convert_batch(&color, 1, space, TWS_COLOR_SPACE_PREMULTIPLIED_SRGB + space));
        NEAR(color.x, 0.4);
    }
    OK(tws_color_convert_batch(NULL, 0, 0, 1));
    REFUSED(tws_color_convert_batch(NULL, 1, 0, 1), TWS_STATUS_NULL_POINTER, "`colors`");
    REFUSED(tws_color_convert_batch(colors, SIZE_MAX / 8, 0, 1), TWS_STATUS_OUT_OF_RANGE, "count");
    REFUSED(tws_color_convert_batch(colors, 2, 0, 6), TWS_STATUS_BAD_ENUM, "`to`");
}

void test_eases(void) {
    run(eases_follow_their_formulas);
    run(every_mode_and_jump_is_the_one_named);
    run(springs_follow_the_critically_damped_solution);
    run(bad_eases_are_refused);
    run(curves_follow_their_segments_and_tangents);
    run(curves_go_on_outside_their_keys);
    run(tangents_wrap_and_have_weights);
    run(bad_curves_are_refused);
    run(colours_convert_in_place);
}
