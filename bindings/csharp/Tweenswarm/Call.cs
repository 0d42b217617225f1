using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tweenswarm
{
    /// <summary>
    /// Makes the pointers for one call to the library. Until it is disposed, the objects that they lead to
    /// cannot be disposed, collected or changed by anything else.
    /// </summary>
    internal sealed unsafe class Call : IDisposable
    {
        /// <summary>Reused, so that a call leaves no garbage.</summary>
        [ThreadStatic] static Call spare;

        readonly List<NativeObject> objects = new List<NativeObject>();
        readonly List<IntPtr> blocks = new List<IntPtr>();
        NativeObject changed;
        void* changedPointer;

        public static Call Begin()
        {
            var call = spare ?? new Call();
            spare = null;
            return call;
        }

        public void Dispose()
        {
            for (int i = 0; i < objects.Count; i++) objects[i].Release();
            for (int i = 0; i < blocks.Count; i++) Marshal.FreeHGlobal(blocks[i]);
            objects.Clear();
            blocks.Clear();
            changed = null;
            spare = this;
        }

        /// <summary>
        /// Null is passed on, and so is the object that this call changes: the library accepts or refuses them.
        /// </summary>
        public void* Read(NativeObject used) => used != null && used == changed ? changedPointer : Hold(used, false);

        public void* Change(NativeObject used)
        {
            changedPointer = Hold(used, true);
            changed = used;
            return changedPointer;
        }

        void* Hold(NativeObject used, bool toChange)
        {
            if (used == null) return null;
            void* pointer = used.Acquire(toChange);
            objects.Add(used);
            return pointer;
        }

        public void* Allocate(int count, int size)
        {
            var block = Marshal.AllocHGlobal((IntPtr)Math.Max(1, (long)count * size));
            blocks.Add(block);
            return (void*)block;
        }

        public void* Copy<T>(T[] items, out UIntPtr count) where T : struct
        {
            count = (UIntPtr)(items?.Length ?? 0);
            return count == UIntPtr.Zero ? null : CopyBytes(MemoryMarshal.AsBytes(new Span<T>(items)));
        }

        public void* CopyOne<T>(T item) where T : struct =>
            CopyBytes(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref item, 1)));

        void* CopyBytes(Span<byte> bytes)
        {
            void* copy = Allocate(bytes.Length, 1);
            bytes.CopyTo(new Span<byte>(copy, bytes.Length));
            return copy;
        }

        public byte* Copy(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0)
                throw new TweenswarmException(Status.BadText, "the text has a null character");
            return (byte*)CopyBytes(Encoding.UTF8.GetBytes(text + '\0'));
        }
    }
}
