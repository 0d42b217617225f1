using System;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    // Reading, steering and ending one entity of any kind.
    public abstract unsafe partial class Pool<T>
    {
        public bool Contains(Handle handle)
        {
            uint contains;
            using (var call = Call.Begin()) Check(tws_pool_contains(call.Read(this), handle, &contains));
            return contains != 0;
        }

        public EntityInfo? InfoOf(Handle handle)
        {
            TwsEntityInfo raw;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_info(call.Read(this), handle, &raw, (UIntPtr)sizeof(TwsEntityInfo))))
                    return null;
            return new EntityInfo { raw = raw };
        }

        /// <summary>Its value now: the bits of a sample, at many times the cost for each entity.</summary>
        public T? Value(Handle handle)
        {
            TwsValue value;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_value(call.Read(this), handle, &value))) return null;
            return Values<T>.Load(value);
        }

        /// <summary>Its value in so many seconds, if it is left alone. A negative time looks back.</summary>
        public T? Predict(Handle handle, double seconds)
        {
            TwsValue value;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_predict(call.Read(this), handle, seconds, &value))) return null;
            return Values<T>.Load(value);
        }

        /// <summary>Its unit direction of travel.</summary>
        public T? Direction(Handle handle)
        {
            TwsValue value;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_direction(call.Read(this), handle, &value))) return null;
            return Values<T>.Load(value);
        }

        /// <summary>How fast its value is changing, per second, with all that moves it.</summary>
        public T? Velocity(Handle handle)
        {
            TwsValue value;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_velocity(call.Read(this), handle, &value))) return null;
            return Values<T>.Load(value);
        }

        /// <summary>In 2D, its direction in radians from +X towards +Y.</summary>
        public float? Angle(Handle handle)
        {
            float angle;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_angle(call.Read(this), handle, &angle))) return null;
            return angle;
        }

        /// <summary>The time on its curve, if it is a track or its ease is a curve.</summary>
        public double? CurveTime(Handle handle)
        {
            double time;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_curve_time(call.Read(this), handle, &time))) return null;
            return time;
        }

        /// <summary>Jumps to a time on its curve, within the present lap.</summary>
        public bool SetCurveTime(Handle handle, double time)
        {
            using (var call = Call.Begin()) return IsLive(tws_entity_set_curve_time(call.Change(this), handle, time));
        }

        public bool SetTag(Handle handle, ulong tag)
        {
            using (var call = Call.Begin()) return IsLive(tws_entity_set_tag(call.Change(this), handle, tag));
        }

        public Payload? PayloadOf(Handle handle)
        {
            TwsPayload raw;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_payload(call.Read(this), handle, &raw))) return null;
            return new Payload { raw = raw };
        }

        public bool SetPayload(Handle handle, Payload payload)
        {
            using (var call = Call.Begin())
                return IsLive(tws_entity_set_payload(call.Change(this), handle, &payload.raw));
        }

        /// <summary>How many times as fast as it was spawned it plays.</summary>
        public float? Rate(Handle handle)
        {
            float rate;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_rate(call.Read(this), handle, &rate))) return null;
            return rate;
        }

        /// <summary>Changes its rate with no jump. 0 freezes it, and a negative rate plays it backwards.</summary>
        public bool SetRate(Handle handle, float rate)
        {
            using (var call = Call.Begin()) return IsLive(tws_entity_set_rate(call.Change(this), handle, rate));
        }

        /// <summary>Jumps to so many seconds after its first lap began.</summary>
        public bool Seek(Handle handle, double elapsed)
        {
            using (var call = Call.Begin()) return IsLive(tws_entity_seek(call.Change(this), handle, elapsed));
        }

        /// <summary>Keeps it still, delay included.</summary>
        public bool Pause(Handle handle)
        {
            using (var call = Call.Begin()) return IsLive(tws_entity_pause(call.Change(this), handle));
        }

        public bool Resume(Handle handle)
        {
            using (var call = Call.Begin()) return IsLive(tws_entity_resume(call.Change(this), handle));
        }

        /// <summary>Plays it again from the start of its first lap, forwards.</summary>
        public bool Restart(Handle handle)
        {
            using (var call = Call.Begin()) return IsLive(tws_entity_restart(call.Change(this), handle));
        }

        /// <summary>Ends it now on its final value, which is returned. The next step has the event.</summary>
        public T? Finish(Handle handle)
        {
            TwsValue value;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_finish(call.Change(this), handle, &value))) return null;
            return Values<T>.Load(value);
        }

        /// <summary>Ends it where it is, which is returned. The next step has the event.</summary>
        public T? Stop(Handle handle)
        {
            TwsValue value;
            using (var call = Call.Begin())
                if (!IsLive(tws_entity_stop(call.Change(this), handle, &value))) return null;
            return Values<T>.Load(value);
        }

        /// <summary>Removes it, with no event.</summary>
        public bool Remove(Handle handle)
        {
            using (var call = Call.Begin()) return IsLive(tws_entity_remove(call.Change(this), handle));
        }

        /// <summary>Removes many, with no events, and counts those that were not stale.</summary>
        public int Remove(ReadOnlySpan<Handle> handles)
        {
            UIntPtr removed;
            fixed (byte* first = &Values<Handle>.FirstByte(handles))
                using (var call = Call.Begin())
                    Check(tws_entity_remove_batch(
                        call.Change(this), (Handle*)first, (UIntPtr)handles.Length, &removed));
            return (int)removed;
        }
    }

    public partial struct EntityInfo
    {
        /// <summary>Its delay is over.</summary>
        public bool HasStarted => Has(TWS_ENTITY_STARTED);

        /// <summary>It keeps still until it is resumed.</summary>
        public bool IsPaused => Has(TWS_ENTITY_PAUSED);

        /// <summary>It is moving towards its start, on a lap back or at a negative rate.</summary>
        public bool IsHeadingBack => Has(TWS_ENTITY_HEADING_BACK);
    }
}
