function lines = wrapped(sentences)
    % WRAPPED  A column of lines that fit a console, from some text or a cell array of it.
    pieces = cellfun(@(one) regexp(one, '\S(.{0,90}\S)?(?=\s|$)|\S+', 'match'), ...
                     cellstr(sentences), 'UniformOutput', false);
    lines = reshape([cell(1, 0), pieces{:}], [], 1);
end
