using System;
using System.Runtime.InteropServices;

namespace Tweenswarm
{
    /// <summary>
    /// Your memory for one output, whose rows are of type TRow. An array or a span converts to it, and
    /// Field() gives one field of an array of structs. The default, like a null array, asks for nothing.
    /// </summary>
    public unsafe ref struct Rows<TRow> where TRow : struct
    {
        Span<byte> bytes;
        int stride, capacity;

        public static implicit operator Rows<TRow>(Span<TRow> rows) => Field(rows, 0);

        public static implicit operator Rows<TRow>(TRow[] rows) => rows == null ? default(Rows<TRow>) : Field(rows, 0);

        /// <summary>The field that is `offset` bytes into each instance. The others are left alone.</summary>
        public static Rows<TRow> Field<TInstance>(Span<TInstance> instances, int offset) where TInstance : struct
        {
            int stride = Values<TInstance>.Size, size = Values<TRow>.Size;
            if (offset < 0 || offset > stride - size)
                throw new ArgumentOutOfRangeException(
                    nameof(offset), $"{size} bytes at {offset} do not fit in an instance of {stride}.");
            var bytes = MemoryMarshal.AsBytes(instances).Slice(instances.IsEmpty ? 0 : offset);
            return new Rows<TRow> { bytes = bytes, stride = stride, capacity = instances.Length };
        }

        /// <summary>The field that is `offset` bytes into each instance. The others are left alone.</summary>
        public static Rows<TRow> Field<TInstance>(TInstance[] instances, int offset) where TInstance : struct =>
            Field(new Span<TInstance>(instances), offset);

        internal ref byte First => ref MemoryMarshal.GetReference(bytes);

        /// <summary>`first` is the address of First, which the caller has pinned.</summary>
        internal TwsBuffer At(byte* first) =>
            new TwsBuffer { data = first, stride = (UIntPtr)stride, capacity = (UIntPtr)capacity };
    }
}
