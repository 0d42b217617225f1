using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>
    /// Legs that one shot flies in turn, and the patterns that it splits into. Build it once, and fire it as the
    /// Plan of a ShotDef.
    /// </summary>
    public sealed unsafe class Plan<T> : NativeObject where T : struct
    {
        public Plan(ShotDef<T> first)
        {
            var type = Values<T>.Type;
            void* made;
            using (var call = Call.Begin())
            {
                var raw = first.ToNative(call);
                Check(tws_plan_create(type, &raw, &made));
            }
            pointer = made;
        }

        internal override void Destroy() => tws_plan_destroy(pointer);

        /// <summary>Adds a leg, which begins where and when the last one ends. Returns this plan.</summary>
        public Plan<T> Then(ShotDef<T> leg)
        {
            using (var call = Call.Begin())
            {
                void* plan = call.Change(this);
                var raw = leg.ToNative(call);
                Check(tws_plan_then(plan, &raw));
            }
            return this;
        }

        /// <summary>Fires a pattern from the shot as its last leg ends. Returns this plan.</summary>
        public Plan<T> Split(PatternDef<T> pattern)
        {
            using (var call = Call.Begin())
            {
                void* plan = call.Change(this);
                var raw = pattern.ToNative(call);
                Check(tws_plan_split(plan, &raw));
            }
            return this;
        }
    }
}
