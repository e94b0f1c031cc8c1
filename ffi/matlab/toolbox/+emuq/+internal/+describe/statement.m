function [lines, columns] = statement(s)
    % STATEMENT  Lines about what is known of a quantity.
    [lines, columns] = emuq.internal.describe.quantity(s.quantity);
    for name = fieldnames(s.limits)'
        lines{end + 1} = [name{1} ' ' mat2str(s.limits.(name{1})', 5)]; %#ok<AGROW>
    end
end
