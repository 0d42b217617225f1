using System;

namespace Tweenswarm
{
    /// <summary>
    /// Sixteen bytes of your own, for each entity of a pool with payloads. They come back in samples, events and
    /// hits. They count in the checksum, so use a type that has no padding.
    /// </summary>
    public struct Payload
    {
        const int Bytes = 16;

        internal TwsPayload raw;

        /// <summary>From a number, or from a struct that has no references.</summary>
        public static Payload Of<TData>(TData data) where TData : struct
        {
            CheckSize<TData>();
            return new Payload { raw = Values<TData>.Store<TwsPayload>(data) };
        }

        public TData As<TData>() where TData : struct
        {
            CheckSize<TData>();
            return Values<TData>.Load(raw);
        }

        static void CheckSize<TData>() where TData : struct
        {
            if (Values<TData>.Size > Bytes)
                throw new NotSupportedException($"A payload has {Bytes} bytes, which is too few for {typeof(TData)}.");
        }
    }
}
