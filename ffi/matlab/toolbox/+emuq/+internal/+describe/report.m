function [lines, columns] = report(r)
    % REPORT  Lines about a report, and its table. A caller who leaves that gets it in the lines.
    lines = emuq.internal.describe.wrapped(r.message);
    columns = r.table;
    if nargout < 2
        shown = emuq.internal.describe.brief(columns);
        lines = [lines; {''}; emuq.internal.describe.tabulated(shown)];
    end
end
