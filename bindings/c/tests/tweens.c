// What each field of a tween's definition does, and the calls that only tweens have.

#include "check.h"

static TwsValue after(TwsType type, TwsTweenDef def, double seconds) {
    TwsPool *pool = tweens_of(type);
    TwsHandle handle = spawn(pool, def);
    step(pool, seconds);
    return value_of(pool, handle);
}

static void shapes_pass_through_their_middles(void) {
    TwsTweenDef def;
    OK(tws_tween_def_init(&def, sizeof def));
    def.from.vec4 = (TwsVec4){8, 0, 0, 0};
    def.to.vec4 = (TwsVec4){0, 0, 0, 32};
    TwsShape shapes[] = {TWS_SHAPE_LINE, TWS_SHAPE_QUADRATIC, TWS_SHAPE_CUBIC};
    float middles[][4] = {{4, 0, 0, 16}, {2, 4, 0, 8}, {1, 3, 6, 4}};
    for (int i = 0; i < 3; i++) {
        def.shape = shapes[i];
        def.control.vec4.y = i > 0 ? 8 : 0;
        def.second_control.vec4.z = i > 1 ? 16 : 0;
        TwsValue middle = after(TWS_TYPE_VEC4, def, 0.5);
        for (int axis = 0; axis < 4; axis++)
            NEAR(middle.floats[axis], middles[i][axis]);
    }

    def = scalar_line(350, 10);
    def.shape = TWS_SHAPE_DEGREES;
    NEAR(after(TWS_TYPE_SCALAR, def, 0.5).scalar, 360);
    def = scalar_line(0, 1.5f * PI);
    def.shape = TWS_SHAPE_RADIANS;
    NEAR(after(TWS_TYPE_SCALAR, def, 0.5).scalar, -PI / 4);
}

static void laps_repeat_in_each_way(void) {
    TwsRepeat repeats[] = {TWS_REPEAT_RESTART, TWS_REPEAT_PING_PONG, TWS_REPEAT_PING_PONG_SWAPPED,
                           TWS_REPEAT_ACCUMULATE};
    float expected[] = {6.25f, 56.25f, 93.75f, 106.25f};
    TwsTweenDef def = scalar_line(0, 100);
    def.ease = ease_named("quad-in");
    def.delay = 0.125;
    def.duration = 2;
    def.gap = 0.25;
    def.laps = 2;
    for (int i = 0; i < 4; i++) {
        def.repeat = repeats[i];
        NEAR(after(TWS_TYPE_SCALAR, def, 0.125 + 2 + 0.25 + 0.5).scalar, expected[i]);
    }
}

static void a_tween_that_holds_stays_at_its_end(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsTweenDef def = scalar_line(0, 100);
    def.flags = TWS_HOLD;
    TwsHandle handle = spawn(pool, def);
    Events events = step(pool, 1.5);
    CHECK(events.count == 1 && events.at[0].kind == TWS_EVENT_KIND_ARRIVED && events.at[0].left_over == 0.5);
    CHECK(step(pool, 1).count == 0 && value_of(pool, handle).scalar == 100);
    OK(tws_entity_set_rate(pool, handle, -1));
    step(pool, 0.25);
    CHECK(value_of(pool, handle).scalar == 75);
}

static TwsTweenDef quarter_turn_and_move(void) {
    TwsTweenDef def = tws_default_tween_def();
    def.from.transform = (TwsTransform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    def.to.transform = (TwsTransform){{10, 0, 0}, {0, 0, HALF_ROOT_2, HALF_ROOT_2}, {1, 1, 3}};
    return def;
}

static void rotations_blend_in_each_way(void) {
    TwsTweenDef def = quarter_turn_and_move();
    def.blend = TWS_BLEND_DUAL_QUAT;
    TwsTransform hinged = after(TWS_TYPE_TRANSFORM, def, 0.5).transform;
    NEAR(hinged.translation.y, -2.0711);
    NEAR(hinged.scale.z, 2);

    def = tws_default_tween_def();
    def.from.quat = (TwsQuat){0, 0, 0, 2};
    def.to.quat = (TwsQuat){0, 0, 1, 1};
    NEAR(after(TWS_TYPE_QUAT, def, 0.25).quat.z, sinf(PI / 16));
    def.blend = TWS_BLEND_NLERP;
    NEAR(after(TWS_TYPE_QUAT, def, 0.25).quat.z, sinf(atan2f(HALF_ROOT_2, 3 + HALF_ROOT_2)));
}

static void waves_and_constant_speed_shape_a_flight(void) {
    TwsTweenDef def = line_from_origin(100, 0);
    def.wave_cycles = 1;
    def.wave_amplitude = 8;
    NEAR(after(TWS_TYPE_VEC2, def, 0.25).vec2.y, 8);
    def.wave_end_amplitude = 0;
    NEAR(after(TWS_TYPE_VEC3, def, 0.25).vec3.y, 6);
    def.wave_phase = PI;
    def.wave_axis = (TwsVec3){0, 1, 0};
    NEAR(after(TWS_TYPE_VEC3, def, 0.25).vec3.z, 6);

    def = line_from_origin(100, 0);
    def.wave_phase = PI / 2;
    def.wave_end_amplitude = 8;
    NEAR(after(TWS_TYPE_VEC2, def, 0.25).vec2.y, 2);

    def = line_from_origin(100, 0);
    def.shape = TWS_SHAPE_QUADRATIC;
    def.control.vec2.x = 36;
    NEAR(after(TWS_TYPE_VEC2, def, 0.5).vec2.x, 43);
    def.flags = TWS_CONSTANT_SPEED;
    CHECK(fabsf(after(TWS_TYPE_VEC2, def, 0.5).vec2.x - 50) < 0.5f);
}

static void a_smoothed_value_chases_and_settles(void) {
    TwsTweenDef def = scalar_line(80, 80);
    def.shown_from.scalar = 0;
    def.smooth_interp_speed = 2;
    NEAR(after(TWS_TYPE_SCALAR, def, 0.125).scalar, 20);
    def.smooth_interp_speed = -1;
    NEAR(after(TWS_TYPE_SCALAR, def, 0.125).scalar, 80);
    def.smooth_interp_speed = 0;
    def.smooth_half_life = 1;
    def.smooth_settle = 0.01f;
    NEAR(after(TWS_TYPE_SCALAR, def, 2).scalar, 60);
}

static void a_spring_is_thrown_and_keeps_its_own_duration(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsTweenDef def = scalar_line(0, 0);
    TwsHandle plain = spawn(pool, def);
    TwsEase *spring;
    TwsValue velocity;
    OK(tws_ease_create_damped_spring(100, 20, &spring));
    def.ease = spring;
    def.spring_velocity.scalar = 50;
    TwsHandle handle = spawn(pool, def);
    OK(tws_ease_destroy(spring));
    OK(tws_tween_spring_velocity(pool, handle, &velocity));
    NEAR(velocity.scalar, 50);
    step(pool, 0.1);
    NEAR(value_of(pool, handle).scalar, 5 * exp(-1));
    REFUSED(tws_tween_spring_velocity(pool, plain, &velocity), TWS_STATUS_INCOMPATIBLE, "spring");
}

static void a_tween_can_be_sent_elsewhere(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_VEC2);
    TwsHandle handles[4] = {0};
    size_t moved;
    for (int i = 0; i < 3; i++)
        handles[i] = spawn(pool, line_from_origin(100, 0));
    step(pool, 0.5);
    OK(tws_tween_set_end_batch(pool, handles, 4, VEC2(0, 7), &moved));
    OK(tws_tween_set_end(pool, handles[1], VEC2(0, 9)));
    OK(tws_tween_retarget(pool, handles[2], VEC2(50, 40), 2));
    REFUSED(tws_tween_set_end(pool, handles[1], NULL), TWS_STATUS_NULL_POINTER, "`to`");
    REFUSED(tws_tween_set_end_batch(pool, handles, 4, VEC2(NAN, 0), NULL), TWS_STATUS_OUT_OF_RANGE, "NaN");

    Events events = step(pool, 0.5);
    CHECK(moved == 3 && events.count == 2);
    for (size_t i = 0; i < events.count; i++)
        CHECK(events.at[i].value.vec2.y == (events.at[i].handle == handles[0] ? 7 : 9));
    NEAR(value_of(pool, handles[2]).vec2.y, 10);
}

static void a_batch_is_spawned_whole_or_not_at_all(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsTweenDef defs[] = {scalar_line(1, 0), scalar_line(2, 0), scalar_line(3, 0)};
    TwsHandle handles[3] = {0};
    OK(tws_tween_reserve(pool, 100, defs));
    OK(tws_tween_spawn_batch(pool, defs, 3, NULL));
    OK(tws_tween_spawn_batch(pool, NULL, 0, NULL));

    defs[2].duration = -1;
    REFUSED(tws_tween_spawn_batch(pool, defs, 3, handles), TWS_STATUS_OUT_OF_RANGE,
            "batch item 2: the duration");
    defs[1].repeat = 4;
    REFUSED(tws_tween_spawn_batch(pool, defs, 3, handles), TWS_STATUS_BAD_ENUM, "batch item 1: `repeat`");
    defs[1].size = 0;
    REFUSED(tws_tween_spawn_batch(pool, defs, 3, handles), TWS_STATUS_BAD_SIZE, "batch item 1");
    REFUSED(tws_tween_spawn_batch(pool, defs, SIZE_MAX, NULL), TWS_STATUS_OUT_OF_RANGE, "count");
    REFUSED(tws_tween_spawn_batch(pool, defs, 1, misaligned(handles)), TWS_STATUS_BAD_POINTER, "`handles`");
    REFUSED(tws_tween_reserve(pool, SIZE_MAX, defs), TWS_STATUS_OUT_OF_RANGE, "at most");
    REFUSED(tws_tween_reserve(pool, 1, NULL), TWS_STATUS_NULL_POINTER, "`like`");
    CHECK(handles[0] == 0 && count_of(pool) == 3);

    defs[1] = scalar_line(2, 0);
    OK(tws_tween_spawn_batch(pool, defs, 2, handles));
    CHECK(value_of(pool, handles[0]).scalar == 1 && value_of(pool, handles[1]).scalar == 2 &&
          handles[2] == 0);
}

// Spawns `good` with one field changed.
#define SPOILED(change, status, text)                                                                        \
    (def = good, def.change, REFUSED(tws_tween_spawn(pool, &def, NULL), status, text))

static void bad_definitions_are_refused(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_SCALAR);
    TwsTweenDef good = scalar_line(0, 1), def;
    SPOILED(flags = 256, TWS_STATUS_BAD_ENUM, "0x100");
    SPOILED(flags = TWS_REPORT_MARKS, TWS_STATUS_INCOMPATIBLE, "TWS_REPORT_MARKS needs a follower");
    SPOILED(shape = 6, TWS_STATUS_BAD_ENUM, "`shape` is 6, but a TwsShape is from 0 to 5");
    SPOILED(blend = 3, TWS_STATUS_BAD_ENUM, "`blend`");
    SPOILED(reserved = 1, TWS_STATUS_BAD_SIZE, "`reserved`");
    SPOILED(laps = 0, TWS_STATUS_OUT_OF_RANGE, "laps");
    SPOILED(duration = NAN, TWS_STATUS_OUT_OF_RANGE, "duration");
    SPOILED(to.scalar = INFINITY, TWS_STATUS_OUT_OF_RANGE, "coordinate");
    SPOILED(smooth_interp_speed = NAN, TWS_STATUS_OUT_OF_RANGE, "smoothing");
    SPOILED(ease = (void *)pool, TWS_STATUS_BAD_POINTER, "not a TwsEase");
    SPOILED(shape = TWS_SHAPE_TRACK, TWS_STATUS_NULL_POINTER, "`curve`");
    SPOILED(curve = ramp_curve(), TWS_STATUS_INCOMPATIBLE, "TWS_SHAPE_TRACK");
    SPOILED(blend = TWS_BLEND_NLERP, TWS_STATUS_INCOMPATIBLE, "quats");
    SPOILED(spring_velocity.scalar = 1, TWS_STATUS_INCOMPATIBLE, "spring");
    good.smooth_interp_speed = 1;
    SPOILED(smooth_half_life = 1, TWS_STATUS_INCOMPATIBLE, "not both");
    good.smooth_settle = 1;
    SPOILED(flags = TWS_HOLD, TWS_STATUS_INCOMPATIBLE, "does not hold");
    good.duration = 0;
    SPOILED(laps = TWS_ENDLESS, TWS_STATUS_INCOMPATIBLE, "endless");
    REFUSED(tws_tween_spawn(pool, NULL, NULL), TWS_STATUS_NULL_POINTER, "`def`");
    REFUSED(tws_tween_spawn(pool, misaligned(&good), NULL), TWS_STATUS_BAD_POINTER, "`def`");
    REFUSED(tws_tween_spawn(pool, &good, misaligned(&def)), TWS_STATUS_BAD_POINTER, "`handle`");

    pool = tweens_of(TWS_TYPE_VEC4);
    SPOILED(shape = TWS_SHAPE_DEGREES, TWS_STATUS_INCOMPATIBLE, "scalars");
    pool = followers_of(TWS_TYPE_VEC2);
    SPOILED(tag = 1, TWS_STATUS_INCOMPATIBLE, "needs a pool of tweens, but this one has vec2 followers");

    pool = tweens_of(TWS_TYPE_TRANSFORM);
    good = quarter_turn_and_move();
    SPOILED(shape = TWS_SHAPE_CUBIC, TWS_STATUS_INCOMPATIBLE, "not a line");
    SPOILED(flags = TWS_CONSTANT_SPEED, TWS_STATUS_INCOMPATIBLE, "TWS_CONSTANT_SPEED needs a pool");
    SPOILED(spring_velocity.transform.scale.z = 1, TWS_STATUS_INCOMPATIBLE, "`spring_velocity`");
    SPOILED(from.transform.rotation.w = 0, TWS_STATUS_OUT_OF_RANGE, "rotation");
}

#define UNUSED(change, text) SPOILED(change, TWS_STATUS_INCOMPATIBLE, text)

static void fields_that_would_have_no_effect_are_refused(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_VEC3);
    TwsTweenDef good = line_from_origin(1, 0), def;
    UNUSED(control.vec3.z = 1, "`control` needs TWS_SHAPE_QUADRATIC or TWS_SHAPE_CUBIC");
    UNUSED(second_control.vec3.z = 1, "`second_control` needs TWS_SHAPE_CUBIC");
    UNUSED(flags = TWS_CONSTANT_SPEED, "a constant speed needs a quadratic or a cubic");
    UNUSED(repeat = TWS_REPEAT_PING_PONG, "`repeat` needs more than one lap");
    UNUSED(gap = 1, "`gap` needs more than one lap");
    UNUSED(wave_amplitude = 1, "`wave_amplitude` needs a wave");
    UNUSED(wave_end_amplitude = 0, "`wave_end_amplitude` needs a wave");
    UNUSED(wave_end_amplitude = 1, "`wave_end_amplitude` needs a wave");
    UNUSED(smooth_settle = 0, "`smooth_settle` needs smoothing");
    UNUSED(shown_from.scalar = 0, "shown from needs smoothing");
    UNUSED(wave_axis.y = 1, "`wave_axis` needs a wave");
    good.laps = TWS_ENDLESS;
    UNUSED(flags = TWS_HOLD, "holding needs laps that are not endless");
    good.shape = TWS_SHAPE_QUADRATIC;
    UNUSED(second_control.vec3.x = 1, "`second_control`");

    good = line_from_origin(1, 0);
    good.wave_cycles = 1;
    pool = tweens_of(TWS_TYPE_SCALAR);
    UNUSED(wave_amplitude = 1, "a wave needs a pool of vec2 or vec3");
    pool = tweens_of(TWS_TYPE_VEC4);
    UNUSED(wave_amplitude = 1, "a wave needs a pool of vec2 or vec3");
    pool = tweens_of(TWS_TYPE_VEC2);
    good.wave_amplitude = 1;
    UNUSED(wave_axis.y = 1, "axis needs three dimensions");

    pool = tweens_of(TWS_TYPE_TRANSFORM);
    good = quarter_turn_and_move();
    UNUSED(control.transform.scale.z = 1, "`control`");

    pool = tweens_of(TWS_TYPE_SCALAR);
    good = tws_default_tween_def();
    good.shape = TWS_SHAPE_TRACK;
    good.curve = ramp_curve();
    UNUSED(from.scalar = 1, "no `from` or `to`");
    UNUSED(to.scalar = 1, "no `from` or `to`");
    UNUSED(ease = ease_named("linear"), "no ease");
}

static void a_count_that_was_worked_out_has_no_special_case(void) {
    TwsPool *pool = tweens_of(TWS_TYPE_VEC2);
    TwsTweenDef def = line_from_origin(8, 0);
    def.repeat = TWS_REPEAT_PING_PONG;
    def.gap = 1;
    def.wave_amplitude = 5;
    def.flags = TWS_LAPS_GIVEN;
    REFUSED(tws_tween_spawn(pool, &def, NULL), TWS_STATUS_INCOMPATIBLE, "`wave_amplitude` needs a wave");
    def.flags = TWS_CYCLES_GIVEN;
    REFUSED(tws_tween_spawn(pool, &def, NULL), TWS_STATUS_INCOMPATIBLE, "`repeat` needs more than one lap");
    def.flags = TWS_LAPS_GIVEN | TWS_CYCLES_GIVEN;
    spawn(pool, def);
    Events events = step(pool, 1);
    CHECK(events.count == 1 && events.at->value.vec2.x == 8 && events.at->value.vec2.y == 0);
}

void test_tweens(void) {
    run(shapes_pass_through_their_middles);
    run(laps_repeat_in_each_way);
    run(a_tween_that_holds_stays_at_its_end);
    run(rotations_blend_in_each_way);
    run(waves_and_constant_speed_shape_a_flight);
    run(a_smoothed_value_chases_and_settles);
    run(a_spring_is_thrown_and_keeps_its_own_duration);
    run(a_tween_can_be_sent_elsewhere);
    run(a_batch_is_spawned_whole_or_not_at_all);
    run(bad_definitions_are_refused);
    run(fields_that_would_have_no_effect_are_refused);
    run(a_count_that_was_worked_out_has_no_special_case);
}
