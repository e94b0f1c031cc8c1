function check_portable(varargin)
    % CHECK_PORTABLE  Refuses Octave's own syntax, and functions that MATLAB is not known to have.
    %   The arguments are files and folders. matlab_functions.txt lists the functions that are
    %   allowed; add one only if MATLAB has it without any further toolbox.
    here = fileparts(mfilename('fullpath'));
    allowed = regexp(fileread(fullfile(here, 'matlab_functions.txt')), '\w+', 'match');
    [~, listing] = system(['find ' strjoin(varargin) ' -name ''*.m''']);
    files = regexp(listing, '[^\n]+', 'match');
    assert(~isempty(files));
    faults = {};
    for file = files
        warning('error', 'Octave:language-extension');
        feval('__parse_file__', file{1});
        warning('off', 'Octave:language-extension');
        code = regexprep(fileread(file{1}), '(?<![\w)\]}.''])''([^''\n]|'''')*''|%[^\n]*', '');
        % Octave does not warn of double quotes, or of indexing what a call returns.
        unwarned = regexp(code, '"|(?<![.@])\([^()\n]*\)[({]', 'match');
        for name = [unwarned, setdiff(host_functions(code), allowed)]
            faults{end + 1} = sprintf('%s uses %s\n', file{1}, name{1}); %#ok<AGROW>
        end
    end
    assert(isempty(faults), '%s', [faults{:}]);
end

function names = host_functions(code)
    names = unique(regexp(code, '(?<![\w.])[A-Za-z]\w*', 'match'));
    defined = regexp(code, ['function[^\n]*|\[[^\]\n]*\] =(?!=)|(?<!\.)\w+ =(?!=)|@\([^)]*\)', ...
                            '|(catch|global|persistent) \w+'], 'match');
    names = setdiff(names, regexp(strjoin(defined), '\w+', 'match'));
    names = reshape(names(cellfun(@is_function, names)), 1, []);
end

function yes = is_function(name)
    found = which(name);
    yes = exist(name, 'builtin') || strncmp(found, matlabroot(), numel(matlabroot()));
end
