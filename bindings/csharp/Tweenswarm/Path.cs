using System;
using System.Numerics;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>
    /// A curve in 2D or 3D that is read by distance. An open one clamps distances and a closed one wraps.
    /// </summary>
    public sealed unsafe class Path<T> : NativeObject where T : struct
    {
        public Path(PathDef<T> def)
        {
            var type = Values<T>.Type;
            void* made;
            using (var call = Call.Begin())
            {
                var raw = def.ToNative(call);
                raw.value_type = type;
                Check(tws_path_create(&raw, &made));
            }
            pointer = made;
        }

        internal override void Destroy() => tws_path_destroy(pointer);

        public PathInfo<T> Info
        {
            get
            {
                TwsPathInfo raw;
                using (var call = Call.Begin())
                    Check(tws_path_info(call.Read(this), &raw, (UIntPtr)sizeof(TwsPathInfo)));
                return new PathInfo<T> { raw = raw };
            }
        }

        /// <summary>How far along the path it comes closest to the point, and where that is.</summary>
        public float Closest(T point, out T position)
        {
            TwsValue to = Values<T>.Store(point), closest;
            float distance;
            using (var call = Call.Begin()) Check(tws_path_closest(call.Read(this), &to, &distance, &closest));
            position = Values<T>.Load(closest);
            return distance;
        }

        /// <summary>Writes a row for each distance.</summary>
        public void Sample(ReadOnlySpan<float> distances, PathSampleDef<T> def)
        {
            TwsPathSampleDef raw;
            Check(tws_path_sample_def_init(&raw, (UIntPtr)sizeof(TwsPathSampleDef)));
            fixed (byte* along = &Values<float>.FirstByte(distances), positions = &def.Positions.First,
                directions = &def.Directions.First, angles = &def.Angles.First, rotations = &def.Rotations.First)
                using (var call = Call.Begin())
                {
                    raw.positions = def.Positions.At(positions);
                    raw.directions = def.Directions.At(directions);
                    raw.angles = def.Angles.At(angles);
                    raw.rotations = def.Rotations.At(rotations);
                    Check(tws_path_sample(call.Read(this), (float*)along, (UIntPtr)distances.Length, &raw));
                }
        }
    }

    /// <summary>The outputs of a path to write.</summary>
    public ref struct PathSampleDef<T> where T : struct
    {
        public Rows<T> Positions;

        /// <summary>The unit tangent.</summary>
        public Rows<T> Directions;

        /// <summary>In 2D: the direction in radians.</summary>
        public Rows<float> Angles;

        /// <summary>In 3D: turns +X to the direction and +Y to the path's up.</summary>
        public Rows<Quaternion> Rotations;
    }

    /// <summary>Describes a path.</summary>
    public partial struct PathDef<T>
    {
        /// <summary>The end is joined to the start.</summary>
        public bool Closed { get => Has(TWS_PATH_CLOSED); set => Set(TWS_PATH_CLOSED, value); }
    }

    public partial struct PathInfo<T>
    {
        public bool IsClosed => Has(TWS_PATH_CLOSED);
    }
}
