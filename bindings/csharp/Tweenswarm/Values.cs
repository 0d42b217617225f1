using System;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Tweenswarm
{
    /// <summary>A transform, for a pool to move: a scale, then a rotation, then a translation.</summary>
    public struct Trs
    {
        public Vector3 Translation;
        public Quaternion Rotation;
        public Vector3 Scale;

        public Trs(Vector3 translation, Quaternion rotation, Vector3 scale)
        {
            Translation = translation;
            Rotation = rotation;
            Scale = scale;
        }
    }

    /// <summary>Lets a host's own struct of floats stand for one of the library's types of value.</summary>
    internal static class Values<T> where T : struct
    {
        public static int Size
        {
            get
            {
                var one = default(T);
                return MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref one, 1)).Length;
            }
        }

        public static TwsType Type
        {
            get
            {
                switch (floats)
                {
                    case 1: return TwsType.Scalar;
                    case 2: return TwsType.Vec2;
                    case 3: return TwsType.Vec3;
                    case 4: return isRotation ? TwsType.Quat : TwsType.Vec4;
                    case 10: return TwsType.Transform;
                    default:
                        throw new NotSupportedException(
                            $"A value is a float or a struct of 2, 3, 4 or 10 floats, which {typeof(T)} is not.");
                }
            }
        }

        static readonly int floats = IsAllFloats(typeof(T)) ? Size / sizeof(float) : 0;
        static readonly bool isRotation = typeof(T).Name.StartsWith("quat", StringComparison.OrdinalIgnoreCase);

        static bool IsAllFloats(Type type)
        {
            if (type.IsPrimitive || !type.IsValueType || type.IsAutoLayout) return type == typeof(float);
            var fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
            return Array.TrueForAll(fields, field => IsAllFloats(field.FieldType));
        }

        public static T Load<TStored>(TStored stored) where TStored : struct => Recast<TStored, T>(stored);

        public static TStored Store<TStored>(T value) where TStored : struct => Recast<T, TStored>(value);

        public static TwsValue Store(T value) => Recast<T, TwsValue>(value);

        public static ref byte FirstByte(ReadOnlySpan<T> items) =>
            ref MemoryMarshal.GetReference(MemoryMarshal.AsBytes(items));

        /// <summary>Copies the bytes that both types have. Any others are zero.</summary>
        static TTo Recast<TFrom, TTo>(TFrom from) where TFrom : struct where TTo : struct
        {
            var to = default(TTo);
            var source = MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref from, 1));
            var target = MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref to, 1));
            source.Slice(0, Math.Min(source.Length, target.Length)).CopyTo(target);
            return to;
        }
    }

    internal partial struct TwsQuat
    {
        public TwsQuat(Quaternion rotation) => this = Values<Quaternion>.Store<TwsQuat>(rotation);

        public Quaternion Load() => new Quaternion(x, y, z, w);
    }
}
