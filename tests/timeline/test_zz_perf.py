import time, resource, random, statistics
from datetime import datetime, timedelta
from tests.timeline.clock import calendar
from tests.timeline.test_import import send, exported
def T(name,f):
    w,c=time.time(),time.process_time(); r=f(); print(name,f"wall {time.time()-w:.1f} cpu {time.process_time()-c:.1f} rss {resource.getrusage(0).ru_maxrss>>10}",flush=True); return r
def test_perf(curator):
    def ev(i,step):
        s=datetime(2020,1,1,8)+i*step; s=s.replace(hour=8+s.hour%12)
        return f"UID:{i}|SUMMARY:Termin {i}|DTSTART;TZID=Europe/Berlin:{s:%Y%m%dT%H%M%S}|DURATION:PT1H|DESCRIPTION:"+"x"*100
    d=calendar(*(ev(i,timedelta(hours=17)) for i in range(5000)))
    T("warm",lambda:send(curator,calendar()))
    T("5k",lambda:send(curator,d))
    for path in "timeline/","timeline/month/","timeline/year/","api":
        ts=[]
        for _ in range(8):
            c=time.process_time(); curator.api("get","timeline/") if path=="api" else curator.page(path); ts.append(time.process_time()-c)
        print(path, round(statistics.median(ts)*1000),"ms cpu")
    d=calendar(*(ev(i,timedelta(hours=2)) for i in range(50000)))
    a=T("50k",lambda:send(curator,d,pair="meister/aria"))
