using System;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>A pool of bullets, in 2D or 3D.</summary>
    public sealed unsafe class Shots<T> : Pool<T> where T : struct
    {
        /// <summary>With `payloads`, each entity carries a Payload.</summary>
        public Shots(bool payloads = false) : base(TWS_POOL_SHOTS, payloads) { }

        /// <summary>Adds a shot, whose delay counts from now.</summary>
        public Handle Spawn(ShotDef<T> def)
        {
            Handle handle;
            using (var call = Call.Begin())
            {
                var raw = def.ToNative(call);
                Check(tws_shot_spawn(call.Change(this), &raw, &handle));
            }
            return handle;
        }

        /// <summary>Adds them all or none. `handles` has room for as many, or is empty.</summary>
        public void Spawn(ReadOnlySpan<ShotDef<T>> defs, Span<Handle> handles = default(Span<Handle>))
        {
            fixed (byte* first = &HandlesFor(defs.Length, handles))
                using (var call = Call.Begin())
                {
                    var raw = (TwsShotDef*)call.Allocate(defs.Length, sizeof(TwsShotDef));
                    for (int i = 0; i < defs.Length; i++) raw[i] = defs[i].ToNative(call);
                    Check(tws_shot_spawn_batch(call.Change(this), raw, (UIntPtr)defs.Length, (Handle*)first));
                }
        }

        /// <summary>Makes room for more shots that have the same options.</summary>
        public void Reserve(uint additional, ShotDef<T> like)
        {
            using (var call = Call.Begin())
            {
                var raw = like.ToNative(call);
                Check(tws_shot_reserve(call.Change(this), (UIntPtr)additional, &raw));
            }
        }

        /// <summary>Ends each shot once it is beyond a face of the box and heading away.</summary>
        public void SetBounds(T low, T high)
        {
            TwsValue from = Values<T>.Store(low), to = Values<T>.Store(high);
            using (var call = Call.Begin()) Check(tws_pool_set_bounds(call.Change(this), &from, &to));
        }

        /// <summary>Replaces the shot's whole plan. With no From, it carries on from where it is.</summary>
        public bool SetMotion(Handle handle, ShotDef<T> def)
        {
            using (var call = Call.Begin())
            {
                var raw = def.ToNative(call);
                return IsLive(tws_shot_set_motion(call.Change(this), handle, &raw));
            }
        }

        /// <summary>What SetVelocity() sets: its velocity without any wave, whatever its rate or pause.</summary>
        public T? OwnVelocity(Handle handle)
        {
            TwsValue value;
            using (var call = Call.Begin())
                if (!IsLive(tws_shot_own_velocity(call.Read(this), handle, &value))) return null;
            return Values<T>.Load(value);
        }

        /// <summary>Changes its own velocity with no jump. The rest of its leg and its plan go on.</summary>
        public bool SetVelocity(Handle handle, T velocity)
        {
            var value = Values<T>.Store(velocity);
            using (var call = Call.Begin()) return IsLive(tws_shot_set_velocity(call.Change(this), handle, &value));
        }

        /// <summary>Gives each shot its own velocity, and counts those that were not stale.</summary>
        public int SetVelocity(ReadOnlySpan<Handle> handles, ReadOnlySpan<T> velocities)
        {
            if (velocities.Length != handles.Length)
                throw new TweenswarmException(
                    Status.Incompatible, $"there are {handles.Length} handles, but {velocities.Length} velocities");
            UIntPtr count = (UIntPtr)handles.Length, changed;
            fixed (byte* first = &Values<Handle>.FirstByte(handles))
            fixed (byte* floats = &Values<T>.FirstByte(velocities))
                using (var call = Call.Begin())
                    Check(tws_shot_set_velocity_batch(
                        call.Change(this), (Handle*)first, count, (float*)floats, &changed));
            return (int)changed;
        }

        /// <summary>Bounces it off a surface, unless it is already moving away.</summary>
        public bool Bounce(Handle handle, T normal, float restitution)
        {
            var facing = Values<T>.Store(normal);
            using (var call = Call.Begin())
                return IsLive(tws_shot_bounce(call.Change(this), handle, &facing, restitution));
        }
    }

    /// <summary>Describes a shot, or one leg of a plan. A new one rests at the origin for ever, and faces +X.</summary>
    public partial struct ShotDef<T>
    {
        /// <summary>Send an event as it is fired.</summary>
        public bool ReportStart { get => Has(TWS_REPORT_START); set => Set(TWS_REPORT_START, value); }
    }
}
