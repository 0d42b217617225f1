using System;
using System.Numerics;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>A pool of entities that follow paths, in 2D or 3D.</summary>
    public sealed unsafe class Followers<T> : Pool<T> where T : struct
    {
        /// <summary>With `payloads`, each entity carries a Payload. That needs 2D or 3D.</summary>
        public Followers(bool payloads = false) : base(TWS_POOL_FOLLOWERS, payloads) { }

        /// <summary>Adds a follower, whose delay counts from now.</summary>
        public Handle Spawn(FollowerDef<T> def)
        {
            Handle handle;
            using (var call = Call.Begin())
            {
                var raw = def.ToNative(call);
                Check(tws_follower_spawn(call.Change(this), &raw, &handle));
            }
            return handle;
        }

        /// <summary>Adds them all or none. `handles` has room for as many, or is empty.</summary>
        public void Spawn(ReadOnlySpan<FollowerDef<T>> defs, Span<Handle> handles = default(Span<Handle>))
        {
            fixed (byte* first = &HandlesFor(defs.Length, handles))
                using (var call = Call.Begin())
                {
                    var raw = (TwsFollowerDef*)call.Allocate(defs.Length, sizeof(TwsFollowerDef));
                    for (int i = 0; i < defs.Length; i++) raw[i] = defs[i].ToNative(call);
                    Check(tws_follower_spawn_batch(call.Change(this), raw, (UIntPtr)defs.Length, (Handle*)first));
                }
        }

        /// <summary>Makes room for more followers of the same kind.</summary>
        public void Reserve(uint additional, FollowerDef<T> like)
        {
            using (var call = Call.Begin())
            {
                var raw = like.ToNative(call);
                Check(tws_follower_reserve(call.Change(this), (UIntPtr)additional, &raw));
            }
        }

        /// <summary>How far it is from the start of its path, along it.</summary>
        public float? Distance(Handle handle)
        {
            float distance;
            using (var call = Call.Begin())
                if (!IsLive(tws_follower_distance(call.Read(this), handle, &distance))) return null;
            return distance;
        }

        /// <summary>How far it has to go to the end of its last lap, or if they are endless, of this one.</summary>
        public float? Remaining(Handle handle)
        {
            float remaining;
            using (var call = Call.Begin())
                if (!IsLive(tws_follower_remaining(call.Read(this), handle, &remaining))) return null;
            return remaining;
        }

        /// <summary>The distance that it covers each second.</summary>
        public float? Speed(Handle handle)
        {
            float speed;
            using (var call = Call.Begin())
                if (!IsLive(tws_follower_speed(call.Read(this), handle, &speed))) return null;
            return speed;
        }

        /// <summary>In 3D: turns +X to its direction and +Y to its path's up.</summary>
        public Quaternion? Rotation(Handle handle)
        {
            TwsQuat rotation;
            using (var call = Call.Begin())
                if (!IsLive(tws_follower_rotation(call.Read(this), handle, &rotation))) return null;
            return rotation.Load();
        }

        /// <summary>A negative speed plays it backwards.</summary>
        public bool SetSpeed(Handle handle, float speed)
        {
            using (var call = Call.Begin()) return IsLive(tws_follower_set_speed(call.Change(this), handle, speed));
        }

        /// <summary>Its speed at a rate of 1, before any slows.</summary>
        public float? BaseSpeed(Handle handle)
        {
            float speed;
            using (var call = Call.Begin())
                if (!IsLive(tws_follower_base_speed(call.Read(this), handle, &speed))) return null;
            return speed;
        }

        /// <summary>It keeps its rate and its slows.</summary>
        public bool SetBaseSpeed(Handle handle, float speed)
        {
            using (var call = Call.Begin())
                return IsLive(tws_follower_set_base_speed(call.Change(this), handle, speed));
        }

        /// <summary>Multiplies its speed for so many seconds. Slows stack, and each ends by itself.</summary>
        public bool Slow(Handle handle, float factor, double duration)
        {
            using (var call = Call.Begin())
                return IsLive(tws_follower_slow(call.Change(this), handle, factor, duration));
        }

        /// <summary>As Slow(), but it replaces the slow from the same source. A duration of 0 lifts it.</summary>
        public bool RenewSlow(Handle handle, uint source, float factor, double duration)
        {
            using (var call = Call.Begin())
                return IsLive(tws_follower_renew_slow(call.Change(this), handle, source, factor, duration));
        }

        public bool ClearSlows(Handle handle)
        {
            using (var call = Call.Begin()) return IsLive(tws_follower_clear_slows(call.Change(this), handle));
        }

        /// <summary>Puts it there along its path. It passes no marks on the way.</summary>
        public bool SetDistance(Handle handle, float distance)
        {
            using (var call = Call.Begin())
                return IsLive(tws_follower_set_distance(call.Change(this), handle, distance));
        }

        /// <summary>Pushes it back against its direction of travel.</summary>
        public bool KnockBack(Handle handle, float distance)
        {
            using (var call = Call.Begin()) return IsLive(tws_follower_knock_back(call.Change(this), handle, distance));
        }

        /// <summary>Moves it to a distance along another path. It keeps its speed and everything else.</summary>
        public bool SetPath(Handle handle, Path<T> path, float distance)
        {
            using (var call = Call.Begin())
                return IsLive(tws_follower_set_path(call.Change(this), handle, call.Read(path), distance));
        }

        /// <summary>Changes how far it keeps to the left of its path.</summary>
        public bool SetOffset(Handle handle, float offset)
        {
            using (var call = Call.Begin()) return IsLive(tws_follower_set_offset(call.Change(this), handle, offset));
        }

        /// <summary>The follower that has started and has the least remaining, or Handle.None.</summary>
        public Handle NearestEnd()
        {
            Handle handle;
            using (var call = Call.Begin()) Check(tws_pool_nearest_end(call.Read(this), &handle));
            return handle;
        }

        /// <summary>Likewise, among those within the radius.</summary>
        public Handle NearestEnd(T center, float radius)
        {
            var at = Values<T>.Store(center);
            Handle handle;
            using (var call = Call.Begin()) Check(tws_pool_nearest_end_within(call.Read(this), &at, radius, &handle));
            return handle;
        }
    }

    /// <summary>Describes a follower. Give it a path. Distances are in the path's own units, before Scale.</summary>
    public partial struct FollowerDef<T>
    {
        /// <summary>Send an event as its delay ends.</summary>
        public bool ReportStart { get => Has(TWS_REPORT_START); set => Set(TWS_REPORT_START, value); }

        /// <summary>Send an event as it goes into another lap.</summary>
        public bool ReportLaps { get => Has(TWS_REPORT_LAPS); set => Set(TWS_REPORT_LAPS, value); }

        /// <summary>Stay in the pool at the end, with an Arrived event in place of Finished.</summary>
        public bool Hold { get => Has(TWS_HOLD); set => Set(TWS_HOLD, value); }

        /// <summary>Send an event as it passes each of its path's marks.</summary>
        public bool ReportMarks { get => Has(TWS_REPORT_MARKS); set => Set(TWS_REPORT_MARKS, value); }
    }
}
