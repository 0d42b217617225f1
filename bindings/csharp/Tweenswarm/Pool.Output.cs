using System;
using System.Numerics;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    // Reading all of a pool's entities at once.
    public abstract unsafe partial class Pool<T>
    {
        /// <summary>Writes each entity's value, and returns their number.</summary>
        public int Sample(Span<T> values) => Sample(new SampleDef<T> { Values = values });

        /// <summary>Writes a row for each entity, and returns their number. The order is the pool's own.</summary>
        public int Sample(SampleDef<T> def)
        {
            TwsSampleDef raw;
            Check(tws_sample_def_init(&raw, (UIntPtr)sizeof(TwsSampleDef)));
            raw.at = def.At;
            UIntPtr rows;
            fixed (byte* values = &def.Values.First)
            fixed (byte* directions = &def.Directions.First)
            fixed (byte* angles = &def.Angles.First)
            fixed (byte* rotations = &def.Rotations.First)
            fixed (byte* matrices = &def.Matrices.First)
            fixed (byte* fractions = &def.Fractions.First)
            fixed (byte* tags = &def.Tags.First)
            fixed (byte* handles = &def.Handles.First)
            fixed (byte* velocities = &def.Velocities.First)
            fixed (byte* ages = &def.Ages.First)
            fixed (byte* distances = &def.Distances.First)
            fixed (byte* payloads = &def.Payloads.First)
                using (var call = Call.Begin())
                {
                    raw.values = def.Values.At(values);
                    raw.directions = def.Directions.At(directions);
                    raw.angles = def.Angles.At(angles);
                    raw.rotations = def.Rotations.At(rotations);
                    raw.matrices = def.Matrices.At(matrices);
                    raw.fractions = def.Fractions.At(fractions);
                    raw.tags = def.Tags.At(tags);
                    raw.handles = def.Handles.At(handles);
                    raw.velocities = def.Velocities.At(velocities);
                    raw.ages = def.Ages.At(ages);
                    raw.distances = def.Distances.At(distances);
                    raw.payloads = def.Payloads.At(payloads);
                    Check(tws_pool_sample(call.Read(this), &raw, &rows));
                }
            return (int)rows;
        }

        /// <summary>Lists and counts the entities that have started and are within the radius.</summary>
        public int FindWithin(T center, float radius, Span<Handle> found)
        {
            var at = Values<T>.Store(center);
            UIntPtr room = (UIntPtr)found.Length, count;
            fixed (byte* first = &Values<Handle>.FirstByte(found))
                using (var call = Call.Begin())
                    Check(tws_pool_find_within(call.Read(this), &at, radius, (Handle*)first, room, &count));
            return (int)count;
        }

        /// <summary>Lists and counts the entities that have started and are outside the box.</summary>
        public int FindOutside(T low, T high, Span<Handle> found)
        {
            TwsValue from = Values<T>.Store(low), to = Values<T>.Store(high);
            UIntPtr room = (UIntPtr)found.Length, count;
            fixed (byte* first = &Values<Handle>.FirstByte(found))
                using (var call = Call.Begin())
                    Check(tws_pool_find_outside(call.Read(this), &from, &to, (Handle*)first, room, &count));
            return (int)count;
        }
    }

    /// <summary>The outputs of a pool to write: separate arrays, or fields of one array of structs, or both.</summary>
    public ref struct SampleDef<T> where T : struct
    {
        /// <summary>Seconds after the last step, or before it if negative: for rendering between fixed steps.</summary>
        public double At;

        public Rows<T> Values;

        /// <summary>The unit direction of travel.</summary>
        public Rows<T> Directions;

        /// <summary>In 2D: the direction in radians.</summary>
        public Rows<float> Angles;

        /// <summary>For 3D followers.</summary>
        public Rows<Quaternion> Rotations;

        /// <summary>For transforms. The translation is in the last four of the sixteen floats.</summary>
        public Rows<Matrix4x4> Matrices;

        /// <summary>The fraction of the lap's time, or -1 for an entity that has not started.</summary>
        public Rows<float> Fractions;

        public Rows<ulong> Tags;

        public Rows<Handle> Handles;

        /// <summary>How fast the value is changing, per second.</summary>
        public Rows<T> Velocities;

        /// <summary>The entity's own seconds since its delay ended, and negative until then.</summary>
        public Rows<float> Ages;

        /// <summary>For followers: the distance along the path.</summary>
        public Rows<float> Distances;

        /// <summary>In a pool that has them.</summary>
        public Rows<Payload> Payloads;
    }
}
