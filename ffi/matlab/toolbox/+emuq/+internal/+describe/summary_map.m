function [lines, columns] = summary_map(map)
    % SUMMARY_MAP  Lines about a map of summaries, and its table.
    lines = [{sprintf('Summary map (%s): %d summaries to %d', map.scaling, numel(map.names), ...
                      numel(map.outputs))}
             emuq.internal.describe.wrapped(map.message)];
    columns = map.table;
end
