function [words, codes] = choices(group)
    % CHOICES  The lower-case words for a group of constants, such as KERNEL, and their codes.
    persistent known
    if ~isfield(known, group)
        constants = emuq.internal.constants();
        names = fieldnames(constants);
        values = struct2cell(constants);
        members = strncmp(names, [group '_'], numel(group) + 1);
        known.(group) = {lower(regexprep(names(members), ['^' group '_'], '')), [values{members}]};
    end
    [words, codes] = known.(group){:};
end
