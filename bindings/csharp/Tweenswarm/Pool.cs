using System;
using System.Runtime.InteropServices;
using static Tweenswarm.Library;
using static Tweenswarm.Native;

namespace Tweenswarm
{
    /// <summary>
    /// Entities with one type of value, on one clock. T is a float, or your own struct of 2, 3, 4 or 10 floats.
    /// A call that is given a stale handle returns false or null.
    /// </summary>
    public abstract unsafe partial class Pool<T> : NativeObject where T : struct
    {
        Event<T>[] events = Array.Empty<Event<T>>();
        Hit<T>[] hits = Array.Empty<Hit<T>>();
        int eventCount, hitCount;

        private protected Pool(uint kind, bool payloads)
        {
            void* made;
            Check(tws_pool_create(Values<T>.Type, payloads ? kind | TWS_POOL_PAYLOADS : kind, &made));
            pointer = made;
        }

        internal override void Destroy() => tws_pool_destroy(pointer);

        /// <summary>The number of entities, which is the number of rows in a sample.</summary>
        public int Count
        {
            get
            {
                UIntPtr count;
                using (var call = Call.Begin()) Check(tws_pool_count(call.Read(this), &count));
                return (int)count;
            }
        }

        public PoolInfo Info
        {
            get
            {
                TwsPoolInfo raw;
                using (var call = Call.Begin())
                    Check(tws_pool_info(call.Read(this), &raw, (UIntPtr)sizeof(TwsPoolInfo)));
                return new PoolInfo { raw = raw };
            }
        }

        /// <summary>
        /// What happened in the latest step. You can spawn, steer and remove while you read these. The next step
        /// overwrites them.
        /// </summary>
        public ReadOnlySpan<Event<T>> Events => new ReadOnlySpan<Event<T>>(events, 0, eventCount);

        /// <summary>Advances the clock, removes the entities that finish, and returns the Events.</summary>
        public ReadOnlySpan<Event<T>> Step(double dt)
        {
            TwsEvent* first;
            UIntPtr count;
            using (var call = Call.Begin())
            {
                Check(tws_pool_step(call.Change(this), dt, &first, &count, (UIntPtr)sizeof(TwsEvent)));
                eventCount = Keep(first, count, ref events);
                hitCount = 0;
                return Events;
            }
        }

        /// <summary>Marks a new pool's handles, so that no pool with another id takes them for its own.</summary>
        public void SetId(byte id)
        {
            using (var call = Call.Begin()) Check(tws_pool_set_id(call.Change(this), id));
        }

        /// <summary>Multiplies each step's time, from the next step on.</summary>
        public void SetTimeScale(float scale)
        {
            using (var call = Call.Begin()) Check(tws_pool_set_time_scale(call.Change(this), scale));
        }

        /// <summary>Stops the clock: steps move nothing and finish nothing.</summary>
        public void PauseClock()
        {
            using (var call = Call.Begin()) Check(tws_pool_pause_clock(call.Change(this)));
        }

        public void ResumeClock()
        {
            using (var call = Call.Begin()) Check(tws_pool_resume_clock(call.Change(this)));
        }

        /// <summary>Forces a backend. Results do not change.</summary>
        public void SetBackend(Backend backend)
        {
            using (var call = Call.Begin()) Check(tws_pool_set_backend(call.Change(this), backend));
        }

        /// <summary>Removes every entity with this tag, with no events, and counts them.</summary>
        public int RemoveTagged(ulong tag)
        {
            UIntPtr removed;
            using (var call = Call.Begin()) Check(tws_pool_remove_tagged(call.Change(this), tag, &removed));
            return (int)removed;
        }

        /// <summary>Removes every entity, with no events. Anchors stay, and emitters go on firing.</summary>
        public void Clear()
        {
            using (var call = Call.Begin()) Check(tws_pool_clear(call.Change(this)));
        }

        /// <summary>Frees the memory that the present entities do not need. The Events and Hits go with it.</summary>
        public void ShrinkToFit()
        {
            using (var call = Call.Begin())
            {
                Check(tws_pool_shrink_to_fit(call.Change(this)));
                eventCount = hitCount = 0;
                events = Array.Empty<Event<T>>();
                hits = Array.Empty<Hit<T>>();
            }
        }

        /// <summary>A new snapshot of the pool's entities, handles and clock.</summary>
        public Snapshot Save() => new Snapshot(this);

        /// <summary>Overwrites a snapshot of the same kind of pool, and reuses its memory.</summary>
        public void Save(Snapshot into)
        {
            using (var call = Call.Begin()) Check(tws_pool_save(call.Read(this), call.Change(into)));
        }

        /// <summary>
        /// Goes back to a snapshot. Drop any handles from after the save: spawns give them out again.
        /// </summary>
        public void Restore(Snapshot snapshot)
        {
            using (var call = Call.Begin()) Check(tws_pool_restore(call.Change(this), call.Read(snapshot)));
        }

        /// <summary>A hash of all that later results depend on. It is the same on every platform.</summary>
        public ulong Checksum()
        {
            ulong checksum;
            using (var call = Call.Begin()) Check(tws_pool_checksum(call.Read(this), &checksum));
            return checksum;
        }

        /// <summary>Copies a step's results, since a span could outlive the library's own.</summary>
        static int Keep<TItem>(void* first, UIntPtr count, ref TItem[] kept) where TItem : struct
        {
            if (kept.Length < (int)count) kept = new TItem[Math.Max((int)count, 2 * kept.Length)];
            var bytes = MemoryMarshal.AsBytes(new Span<TItem>(kept, 0, (int)count));
            new Span<byte>(first, bytes.Length).CopyTo(bytes);
            return (int)count;
        }

        /// <summary>Where a batch writes its handles. For an empty span, the address is null.</summary>
        private protected static ref byte HandlesFor(int count, Span<Handle> handles)
        {
            if (!handles.IsEmpty && handles.Length < count)
                throw new TweenswarmException(
                    Status.ShortBuffer, $"`handles` has room for {handles.Length}, but {count} are needed");
            return ref Values<Handle>.FirstByte(handles.IsEmpty ? default(Span<Handle>) : handles);
        }
    }

    public partial struct PoolInfo
    {
        /// <summary>Each of its entities carries a Payload.</summary>
        public bool HasPayloads => Has(TWS_POOL_PAYLOADS);

        /// <summary>Steps move nothing.</summary>
        public bool IsClockPaused => Has(TWS_POOL_CLOCK_PAUSED);
    }

    /// <summary>Something that happened during a step.</summary>
    public partial struct Event<T>
    {
        /// <summary>It was moving towards its start, on a lap back or at a negative rate.</summary>
        public bool IsHeadingBack => Has(TWS_EVENT_HEADING_BACK);
    }
}
