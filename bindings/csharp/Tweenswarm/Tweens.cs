using System;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>A pool of tweens.</summary>
    public sealed unsafe class Tweens<T> : Pool<T> where T : struct
    {
        /// <summary>With `payloads`, each entity carries a Payload. That needs 2D or 3D.</summary>
        public Tweens(bool payloads = false) : base(0, payloads) { }

        /// <summary>Adds a tween, whose delay counts from now.</summary>
        public Handle Spawn(TweenDef<T> def)
        {
            Handle handle;
            using (var call = Call.Begin())
            {
                var raw = def.ToNative(call);
                Check(tws_tween_spawn(call.Change(this), &raw, &handle));
            }
            return handle;
        }

        /// <summary>Adds them all or none. `handles` has room for as many, or is empty.</summary>
        public void Spawn(ReadOnlySpan<TweenDef<T>> defs, Span<Handle> handles = default(Span<Handle>))
        {
            fixed (byte* first = &HandlesFor(defs.Length, handles))
                using (var call = Call.Begin())
                {
                    var raw = (TwsTweenDef*)call.Allocate(defs.Length, sizeof(TwsTweenDef));
                    for (int i = 0; i < defs.Length; i++) raw[i] = defs[i].ToNative(call);
                    Check(tws_tween_spawn_batch(call.Change(this), raw, (UIntPtr)defs.Length, (Handle*)first));
                }
        }

        /// <summary>Makes room for more tweens of the same shape, kind of ease and repeat.</summary>
        public void Reserve(uint additional, TweenDef<T> like)
        {
            using (var call = Call.Begin())
            {
                var raw = like.ToNative(call);
                Check(tws_tween_reserve(call.Change(this), (UIntPtr)additional, &raw));
            }
        }

        /// <summary>Starts the tween again from where it is, to reach a new end in so many seconds.</summary>
        public bool Retarget(Handle handle, T to, double duration)
        {
            var end = Values<T>.Store(to);
            using (var call = Call.Begin())
                return IsLive(tws_tween_retarget(call.Change(this), handle, &end, duration));
        }

        /// <summary>Moves the tween's end with no jump. It arrives when it would have.</summary>
        public bool SetEnd(Handle handle, T to)
        {
            var end = Values<T>.Store(to);
            using (var call = Call.Begin()) return IsLive(tws_tween_set_end(call.Change(this), handle, &end));
        }

        /// <summary>Moves the ends of many, and counts those that were not stale.</summary>
        public int SetEnd(ReadOnlySpan<Handle> handles, T to)
        {
            var end = Values<T>.Store(to);
            UIntPtr count = (UIntPtr)handles.Length, moved;
            fixed (byte* first = &Values<Handle>.FirstByte(handles))
                using (var call = Call.Begin())
                    Check(tws_tween_set_end_batch(call.Change(this), (Handle*)first, count, &end, &moved));
            return (int)moved;
        }

        /// <summary>The velocity of a tween whose ease is a spring, per second.</summary>
        public T? SpringVelocity(Handle handle)
        {
            TwsValue value;
            using (var call = Call.Begin())
                if (!IsLive(tws_tween_spring_velocity(call.Read(this), handle, &value))) return null;
            return Values<T>.Load(value);
        }
    }

    /// <summary>Describes a tween. A new one is one linear lap of one second.</summary>
    public partial struct TweenDef<T>
    {
        /// <summary>Send an event as its delay ends.</summary>
        public bool ReportStart { get => Has(TWS_REPORT_START); set => Set(TWS_REPORT_START, value); }

        /// <summary>Send an event as it goes into another lap.</summary>
        public bool ReportLaps { get => Has(TWS_REPORT_LAPS); set => Set(TWS_REPORT_LAPS, value); }

        /// <summary>Stay in the pool at the end, with an Arrived event in place of Finished.</summary>
        public bool Hold { get => Has(TWS_HOLD); set => Set(TWS_HOLD, value); }

        /// <summary>The ease drives the distance along a quadratic or a cubic, and not its parameter.</summary>
        public bool ConstantSpeed { get => Has(TWS_CONSTANT_SPEED); set => Set(TWS_CONSTANT_SPEED, value); }
    }
}
