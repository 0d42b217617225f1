using System;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>
    /// A 2D or 3D pool's entities at one moment, sorted by where they are, from its WriteIndex(). It does not refer
    /// to the pool, so you can steer and remove what it finds.
    /// </summary>
    public sealed unsafe class Index<T> : NativeObject where T : struct
    {
        internal Index(Pool<T> pool)
        {
            void* made;
            using (var call = Call.Begin()) Check(tws_index_create(call.Read(pool), &made));
            pointer = made;
        }

        internal override void Destroy() => tws_index_destroy(pointer);

        /// <summary>Lists and counts what a query finds. Room for its Limit, or the pool's Count, is enough.</summary>
        public int Find(QueryDef<T> query, Span<Found<T>> found)
        {
            UIntPtr room = (UIntPtr)found.Length, size = (UIntPtr)sizeof(TwsFound), count;
            fixed (byte* first = &Values<Found<T>>.FirstByte(found))
                using (var call = Call.Begin())
                {
                    var raw = query.ToNative(call);
                    Check(tws_index_find(call.Read(this), &raw, (TwsFound*)first, room, size, &count));
                }
            return (int)count;
        }
    }

    /// <summary>Describes a question for an index.</summary>
    public partial struct QueryDef<T> { }

    /// <summary>An entity that an index has found, as it was when that was written.</summary>
    public partial struct Found<T> { }
}
