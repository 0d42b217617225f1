using System;
using System.Threading;

namespace Tweenswarm
{
    /// <summary>
    /// Something that the native library owns. Dispose of these in any order: an entity keeps what it uses.
    /// Any number of threads may read one, but a call that changes it must have it to itself.
    /// </summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        const int Changing = -1, Disposed = -2;

        /// <summary>The number of calls that are reading it, or else Changing or Disposed.</summary>
        int users;

        private protected void* pointer;

        private protected NativeObject() { }

        // The pointer is null if the constructor threw, perhaps because the library could not be loaded.
        // Its owner's finalizer may run after this one, and must find it disposed of.
        ~NativeObject()
        {
            if (pointer != null && Interlocked.CompareExchange(ref users, Disposed, 0) == 0) Destroy();
        }

        /// <summary>Frees it now, and not when it is collected. A second call does nothing.</summary>
        public void Dispose()
        {
            int before = Interlocked.CompareExchange(ref users, Disposed, 0);
            if (before == Disposed) return;
            if (before != 0) throw Unusable(before);
            Destroy();
            GC.SuppressFinalize(this);
        }

        internal abstract void Destroy();

        internal void* Acquire(bool toChange)
        {
            while (true)
            {
                int before = Volatile.Read(ref users);
                if (toChange ? before != 0 : before < 0) throw Unusable(before);
                int after = toChange ? Changing : before + 1;
                if (Interlocked.CompareExchange(ref users, after, before) == before) return pointer;
            }
        }

        internal void Release()
        {
            if (Volatile.Read(ref users) == Changing) Volatile.Write(ref users, 0);
            else Interlocked.Decrement(ref users);
        }

        Exception Unusable(int state)
        {
            string name = GetType().Name.Split('`')[0];
            if (state == Disposed) return new ObjectDisposedException(name);
            return new InvalidOperationException(
                $"This {name} is in use by another call, and one that changes it must have it to itself.");
        }
    }
}
