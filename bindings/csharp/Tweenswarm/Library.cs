using System;
using System.Runtime.InteropServices;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>What belongs to the library as a whole.</summary>
    public static unsafe class Library
    {
        /// <summary>Marks a number of a definition as not given.</summary>
        public const float Unset = -18446744073709551616f;

        /// <summary>The laps of an entity that goes on until it is removed or told to finish.</summary>
        public const uint Endless = TWS_ENDLESS;

        /// <summary>A hitbox's layers, or a target's or a query's mask: every bit.</summary>
        public const uint AllLayers = TWS_ALL_LAYERS;

        /// <summary>The version of these classes: major * 1000000 + minor * 1000 + patch.</summary>
        public const uint Version = TWS_VERSION;

        /// <summary>The version of the native library that is loaded.</summary>
        public static uint NativeVersion => tws_version();

        /// <summary>
        /// Starts the process's worker threads, or with 1, none. It can succeed once. Otherwise the first
        /// pool that is large enough starts one for each core.
        /// </summary>
        public static void StartThreads(uint count) => Check(tws_start_threads(count));

        /// <summary>Converts colours of four floats in place. Alpha is left alone.</summary>
        public static void ConvertColors<T>(Span<T> colors, ColorModel from, ColorModel to) where T : struct
        {
            if (Values<T>.Type != TwsType.Vec4)
                throw new NotSupportedException($"A colour is four floats, which {typeof(T)} is not.");
            fixed (byte* first = &Values<T>.FirstByte(colors))
                Check(tws_color_convert_batch((TwsVec4*)first, (UIntPtr)colors.Length, from, to));
        }

        internal static void Check(Status status)
        {
            if (status != Status.Ok)
                throw new TweenswarmException(status, Marshal.PtrToStringUTF8((IntPtr)tws_last_error()));
        }

        /// <summary>As Check, but a stale handle is routine, and gives false.</summary>
        internal static bool IsLive(Status status)
        {
            if (status == Status.StaleHandle) return false;
            Check(status);
            return true;
        }
    }

    /// <summary>The library refused a call, which has changed nothing, unless the status says otherwise.</summary>
    public sealed class TweenswarmException : Exception
    {
        internal TweenswarmException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }
    }
}
