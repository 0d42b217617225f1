using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>Maps the fraction of a lap's time to the fraction of the way. Make it once and use it often.</summary>
    public sealed unsafe class Ease : NativeObject
    {
        /// <summary>Takes the result of a call that has written `made`.</summary>
        Ease(Status status, void** made)
        {
            Check(status);
            pointer = *made;
        }

        internal override void Destroy() => tws_ease_destroy(pointer);

        /// <summary>From text such as "quad-out", "easeInOutBack" or "cubic-bezier(.4, 0, .2, 1)".</summary>
        public static Ease Parse(string text)
        {
            void* made;
            using (var call = Call.Begin()) return new Ease(tws_ease_create_parsed(call.Copy(text), &made), &made);
        }

        /// <summary>Pulls back before it goes.</summary>
        public static Ease Back(EaseMode mode, float overshoot)
        {
            void* made;
            return new Ease(tws_ease_create_back(mode, overshoot, &made), &made);
        }

        /// <summary>A growing wobble, whose period is a fraction of the lap.</summary>
        public static Ease Elastic(EaseMode mode, float period)
        {
            void* made;
            return new Ease(tws_ease_create_elastic(mode, period, &made), &made);
        }

        /// <summary>Time to any power.</summary>
        public static Ease Power(EaseMode mode, float exponent)
        {
            void* made;
            return new Ease(tws_ease_create_power(mode, exponent, &made), &made);
        }

        /// <summary>The cubic-bezier() of CSS.</summary>
        public static Ease CubicBezier(float x1, float y1, float x2, float y2)
        {
            void* made;
            return new Ease(tws_ease_create_cubic_bezier(x1, y1, x2, y2, &made), &made);
        }

        /// <summary>The steps() of CSS.</summary>
        public static Ease Steps(uint count, Jump jump)
        {
            void* made;
            return new Ease(tws_ease_create_steps(count, jump, &made), &made);
        }

        /// <summary>A spring with this undamped period. A bounce towards 1 rings, and towards -1 creeps.</summary>
        public static Ease Spring(double duration, float bounce)
        {
            void* made;
            return new Ease(tws_ease_create_spring(duration, bounce, &made), &made);
        }

        /// <summary>A spring with a unit mass.</summary>
        public static Ease DampedSpring(float stiffness, float damping)
        {
            void* made;
            return new Ease(tws_ease_create_damped_spring(stiffness, damping, &made), &made);
        }

        /// <summary>The curve's value as the fraction of the way, over the curve's span.</summary>
        public static Ease FromCurve(Curve curve)
        {
            void* made;
            using (var call = Call.Begin()) return new Ease(tws_ease_create_curve(call.Read(curve), &made), &made);
        }

        /// <summary>
        /// Bakes a function of 0 to 1 into a table that is within the tolerance of it. The function is never
        /// called after this returns, and what it throws is thrown from here.
        /// </summary>
        public static Ease FromFunction(Func<double, double> function, double tolerance)
        {
            var baking = new Baking { Function = function ?? throw new ArgumentNullException(nameof(function)) };
            var context = GCHandle.Alloc(baking);
            try
            {
                void* made;
                var status = tws_ease_create_from_function(Evaluate, (void*)(IntPtr)context, tolerance, &made);
                if (status != Status.Ok) baking.Failure?.Throw();
                return new Ease(status, &made);
            }
            finally
            {
                context.Free();
            }
        }

        /// <summary>The ease at `t`, which is clamped to 0..1.</summary>
        public float Sample(float t)
        {
            float way;
            using (var call = Call.Begin()) Check(tws_ease_sample(call.Read(this), t, &way));
            return way;
        }

        /// <summary>
        /// The seconds in a lap that is given no duration: a spring's time to rest, a curve's span, or 1.
        /// </summary>
        public double Duration
        {
            get
            {
                double seconds;
                using (var call = Call.Begin()) Check(tws_ease_duration(call.Read(this), &seconds));
                return seconds;
            }
        }

        sealed class Baking
        {
            public Func<double, double> Function;
            public ExceptionDispatchInfo Failure;
        }

        // An exception must not unwind through the library. NaN makes that refuse the function instead.
        [MonoPInvokeCallback(typeof(tws_ease_create_from_function_function_delegate))]
        static double Evaluate(double t, void* context)
        {
            var baking = (Baking)((GCHandle)(IntPtr)context).Target;
            try
            {
                return baking.Failure == null ? baking.Function(t) : double.NaN;
            }
            catch (Exception failure)
            {
                baking.Failure = ExceptionDispatchInfo.Capture(failure);
                return double.NaN;
            }
        }

        /// <summary>Ahead-of-time compilers such as IL2CPP find callbacks by an attribute of this name.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type signature) { }
        }
    }
}
