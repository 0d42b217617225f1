using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>A number as a function of time, from keys.</summary>
    public sealed unsafe class Curve : NativeObject
    {
        public Curve(CurveDef def)
        {
            void* made;
            using (var call = Call.Begin())
            {
                var raw = def.ToNative(call);
                Check(tws_curve_create(&raw, &made));
            }
            pointer = made;
        }

        internal override void Destroy() => tws_curve_destroy(pointer);

        /// <summary>The value at any time.</summary>
        public float Sample(double time)
        {
            float value;
            using (var call = Call.Begin()) Check(tws_curve_sample(call.Read(this), time, &value));
            return value;
        }

        /// <summary>The rate of change at any time, per second.</summary>
        public float Slope(double time)
        {
            float slope;
            using (var call = Call.Begin()) Check(tws_curve_slope(call.Read(this), time, &slope));
            return slope;
        }
    }

    /// <summary>Describes a curve.</summary>
    public partial struct CurveDef
    {
        /// <summary>Automatic tangents treat the last key and the first as one, for a curve that cycles.</summary>
        public bool WrapTangents { get => Has(TWS_CURVE_WRAP_TANGENTS); set => Set(TWS_CURVE_WRAP_TANGENTS, value); }

        /// <summary>
        /// Each weight is the length of its handle, as in Unreal, and not a share of time, as in Unity.
        /// </summary>
        public bool HandleLengths { get => Has(TWS_CURVE_HANDLE_LENGTHS); set => Set(TWS_CURVE_HANDLE_LENGTHS, value); }
    }

    /// <summary>A key of a curve. With only a time and a value it is cubic, with automatic tangents.</summary>
    public partial struct CurveKey
    {
        public CurveKey(double time, float value) => raw = new TwsKeyframe { time = time, value = value };

        /// <summary>Use Arriving and Leaving, and not automatic tangents that never overshoot.</summary>
        public bool HasTangents { get => Has(TWS_KEYFRAME_TANGENTS); set => Set(TWS_KEYFRAME_TANGENTS, value); }
    }
}
