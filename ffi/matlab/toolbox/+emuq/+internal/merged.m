function fields = merged(fields, more, names)
    % MERGED  A struct with the fields of another added: all of them, or those named.
    if nargin < 3
        names = fieldnames(more)';
    end
    for name = names
        fields.(name{1}) = more.(name{1});
    end
end
