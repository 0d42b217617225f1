// The header as a C++ host uses it: typed enums, a lambda for an ease, and owning pointers.

#include <memory>
#include <vector>

#include "tweenswarm.h"

int main() {
    TwsPool *created = nullptr;
    TwsEase *baked = nullptr;
    tws_pool_create_tweens(TWS_TYPE_VEC2, &created);
    tws_ease_create_from_function([](double t, void *) { return t * t; }, nullptr, 1e-5, &baked);
    std::unique_ptr<TwsPool, decltype(&tws_pool_destroy)> pool(created, tws_pool_destroy);
    std::unique_ptr<TwsEase, decltype(&tws_ease_destroy)> ease(baked, tws_ease_destroy);

    std::vector<TwsTweenDef> defs(3, tws_default_tween_def());
    for (auto &def : defs) {
        def.to.vec2 = {0, 8};
        def.ease = ease.get();
        def.laps = TWS_ENDLESS;
        def.repeat = TWS_REPEAT_ACCUMULATE;
        def.wave_end_amplitude = TWS_UNSET;
        def.flags &= ~TWS_HOLD;
    }
    std::vector<TwsVec2> positions(defs.size());
    auto sample = tws_default_sample_def();
    sample.values = {positions.data(), sizeof(TwsVec2), positions.size()};
    bool refused = tws_tween_spawn_batch(pool.get(), defs.data(), defs.size(), nullptr) ||
                   tws_pool_step(pool.get(), 1.5, nullptr, nullptr, 0) ||
                   tws_pool_sample(pool.get(), &sample, nullptr);
    return refused || positions[2].y < 9.999f || positions[2].y > 10.001f;
}
